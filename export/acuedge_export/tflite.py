"""A spec to TFLite files, with one signature for each input shape."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import litert_torch
import torch
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.tools import flatbuffer_utils
from ai_edge_quantizer import algorithm_manager, calibrator, qtyping, quantizer, recipe_manager
from ai_edge_quantizer.utils.qsv_utils import min_max_update

from acuedge_export.spec import Spec

_OP = qtyping.TFLOperationName


def convert(spec: Spec, paths: Mapping[str, Path]) -> dict[str, Any]:
    """Writes a file for each precision, and returns what the manifest should say of this format."""
    converter, signatures = litert_torch, {}
    for example in spec.examples:
        name = "serving_default" if len(spec.examples) == 1 else f"length_{example.shape[1]}"
        converter = converter.signature(name, spec.model, sample_kwargs={spec.input: torch.from_numpy(example)})
        signatures[name] = list(example.shape)
    exact = converter.convert()
    for precision, path in paths.items():
        exact.export(str(path))
        if precision != "float32":
            path.write_bytes(_quantised(spec, path, precision))
    return {"signatures": signatures}


def _quantised(spec: Spec, path: Path, precision: str) -> bytes:
    recipe, ranges = quantizer.Quantizer(str(path)), None
    if precision == "float16":
        casting = algorithm_manager.AlgorithmName.FLOAT_CASTING
        recipe.add_weight_only_config(".*", _OP.ALL_SUPPORTED, num_bits=16, algorithm_key=casting)
    elif spec.takes_image and not spec.static:
        for op in (_OP.CONV_2D, _OP.DEPTHWISE_CONV_2D):
            recipe.add_weight_only_config(".*", op, num_bits=8)
    elif spec.takes_image:  # coordinates are decoded in float: 256 levels would make markers step
        for op in (_OP.CONV_2D, _OP.DEPTHWISE_CONV_2D):
            recipe.add_static_config(".*", op, activation_num_bits=8, weight_num_bits=8)
        recipe.add_static_config(".*MobileNet.*", _OP.ALL_SUPPORTED, activation_num_bits=8, weight_num_bits=8)
        ranges = _ranges(spec, path, recipe)
    else:  # per-channel weights would give wrong numbers, with no error, in tflite-runtime 2.14
        for op in (_OP.FULLY_CONNECTED, _OP.EMBEDDING_LOOKUP):
            recipe.add_dynamic_config(".*", op, num_bits=8, granularity=qtyping.QuantGranularity.TENSORWISE)
        return _with_asymmetric_inputs(recipe.quantize().quantized_model)
    return bytes(recipe.quantize(ranges).quantized_model)


def _with_asymmetric_inputs(data: bytearray) -> bytes:
    """LiteRT always rounds activations this way. tflite-runtime 2.14 must be told, or it changes over 2% of answers."""
    model = flatbuffer_utils.read_model_from_bytearray(data)
    for operator in (operator for graph in model.subgraphs for operator in graph.operators):
        if isinstance(operator.builtinOptions, schema.FullyConnectedOptionsT):
            operator.builtinOptions.asymmetricQuantizeInputs = True
    return bytes(flatbuffer_utils.convert_object_to_bytearray(model))


def _ranges(spec: Spec, path: Path, recipe: quantizer.Quantizer) -> Any:
    """Each tensor's extremes over the samples. The quantiser's default is a moving average, which clips."""
    rules = recipe_manager.RecipeManager()
    rules.load_quantization_recipe(recipe.get_quantization_recipe())
    watcher = calibrator.Calibrator(str(path), qsv_update_func=min_max_update)
    watcher.calibrate({"serving_default": [{spec.input: sample} for sample in spec.samples]}, rules)
    return watcher.get_model_qsvs()

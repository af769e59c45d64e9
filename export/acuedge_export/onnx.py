"""A spec to ONNX files. A model with several input shapes gets a free length."""

import copy
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnxruntime import quantization

from acuedge.arrays import Array
from acuedge_export.spec import Spec

# Signed 8-bit weights saturate on x86 processors that lack VNNI. Convolutions are only fast with signed ones, so theirs
# keep to 7 bits. That is too coarse for the first few, which stay in float.
_UNSIGNED, _SIGNED, _FLOAT_CONVOLUTIONS = quantization.QuantType.QUInt8, quantization.QuantType.QInt8, 5
_SMALL = 1024  # weights


class _Samples(quantization.CalibrationDataReader):
    def __init__(self, spec: Spec) -> None:
        self._feeds = ({spec.input: sample} for sample in spec.samples)

    def get_next(self) -> dict[str, Array] | None:
        return next(self._feeds, None)


def convert(spec: Spec, paths: Mapping[str, Path]) -> dict[str, Any]:
    """Writes a file for each precision, and returns what the manifest should say of this format."""
    names: dict[str, Any] = {"input_names": [spec.input], "output_names": list(spec.model(spec.traced))}
    program = torch.onnx.export(
        spec.model, (spec.traced,), dynamo=True, dynamic_shapes=spec.free_length, verbose=False, **names
    )
    assert program is not None
    exact = program.model_proto
    del exact.graph.value_info[:]  # stale shapes, which the quantiser would trip over
    wide = {
        node.name: node.input[1]
        for node in exact.graph.node
        if spec.wide and node.op_type == "MatMul" and any(spec.wide in each.value for each in node.metadata_props)
    }
    for node in exact.graph.node:
        del node.metadata_props[:]  # stack traces, with this machine's paths

    for precision, path in paths.items():
        model = copy.deepcopy(exact)
        if precision != "int8":
            onnx.save(_halved(model) if precision == "float16" else model, path)
        elif not spec.takes_image:
            _quantise_dynamically(model, wide, path)
        elif spec.static:
            _quantise_statically(spec, model, path)
        else:
            _quantise_weights(model, [node.input[1] for node in model.graph.node if node.op_type == "Conv"], (1, 2, 3))
            onnx.save(model, path)
    return {"opset": next(each.version for each in exact.opset_import if not each.domain)}


def _quantise_statically(spec: Spec, model: onnx.ModelProto, path: Path) -> None:
    nodes = list(model.graph.node)
    convolutions = [index for index, node in enumerate(nodes) if node.op_type == "Conv"][_FLOAT_CONVOLUTIONS:]
    last = max(index for index, node in enumerate(nodes) if node.op_type == "Resize")
    onnx.save(model, path)
    quantization.quantize_static(
        path,
        path,
        _Samples(spec),
        per_channel=True,
        activation_type=_UNSIGNED,
        weight_type=_SIGNED,
        reduce_range=True,
        nodes_to_quantize=[nodes[index].name for index in (*range(convolutions[0], last + 1), *convolutions)],
    )


def _quantise_dynamically(model: onnx.ModelProto, wide: dict[str, str], path: Path) -> None:
    """ONNX Runtime gives activations one scale a tensor. So the `wide` products only store their weights in int8."""
    _quantise_weights(model, list(wide.values()), (0,))
    quantization.quantize_dynamic(
        model,
        path,
        op_types_to_quantize=["MatMul", "Gather"],
        per_channel=True,
        weight_type=_UNSIGNED,
        nodes_to_exclude=list(wide),
    )


def _quantise_weights(model: onnx.ModelProto, names: list[str], summed: tuple[int, ...]) -> None:
    """With one scale for each output channel. `summed` are the other axes."""
    for tensor in [tensor for tensor in model.graph.initializer if tensor.name in names]:
        name, weights = tensor.name, onnx.numpy_helper.to_array(tensor)
        scale = np.abs(weights).max(axis=summed, keepdims=True, initial=1e-12) / np.float32(127)
        model.graph.initializer.append(onnx.numpy_helper.from_array(scale, f"{name}_scale"))
        model.graph.node.insert(0, onnx.helper.make_node("Mul", [f"{name}_float", f"{name}_scale"], [name]))
        _store(model, tensor, (weights / scale).round().astype(np.int8), f"{name}_float")


def _halved(model: onnx.ModelProto) -> onnx.ModelProto:
    """Only the stored weights are float16, so the file runs wherever float32 does."""
    for tensor in model.graph.initializer:
        weights = onnx.numpy_helper.to_array(tensor)
        if weights.dtype == np.float32 and weights.size > _SMALL:
            _store(model, tensor, weights.astype(np.float16), tensor.name)
    return model


def _store(model: onnx.ModelProto, tensor: onnx.TensorProto, narrow: Array, as_float: str) -> None:
    """Keep `narrow` in place of the tensor, and widen it to the value `as_float` on loading."""
    tensor.CopyFrom(onnx.numpy_helper.from_array(narrow, f"{tensor.name}_{narrow.dtype}"))
    model.graph.node.insert(0, onnx.helper.make_node("Cast", [tensor.name], [as_float], to=onnx.TensorProto.FLOAT))

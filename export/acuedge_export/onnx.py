"""A spec to an int8 ONNX file. A model with several input shapes gets a free length."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnxruntime import quantization

from acuedge.arrays import Array
from acuedge_export.spec import Spec


class _Samples(quantization.CalibrationDataReader):
    def __init__(self, spec: Spec) -> None:
        self._feeds = ({spec.input: sample} for sample in spec.samples)

    def get_next(self) -> dict[str, Array] | None:
        return next(self._feeds, None)


def convert(spec: Spec, path: Path) -> None:
    example = torch.from_numpy(spec.examples[len(spec.examples) // 2])
    free = [{1: torch.export.Dim("length", max=spec.examples[-1].shape[1])}] if len(spec.examples) > 1 else None
    names: dict[str, Any] = {"input_names": [spec.input], "output_names": list(spec.model(example))}
    program = torch.onnx.export(spec.model, (example,), dynamo=True, dynamic_shapes=free, verbose=False, **names)
    assert program is not None
    model = program.model_proto
    del model.graph.value_info[:]  # stale shapes, which the quantiser would trip over
    wide = [
        n for n in model.graph.node if n.op_type == "MatMul" and any(".shrink" in p.value for p in n.metadata_props)
    ]
    for node in model.graph.node:
        del node.metadata_props[:]  # stack traces, with this machine's paths

    # Signed 8-bit weights saturate on x86 processors that lack VNNI. Convolutions are only fast with signed ones, so
    # theirs keep to 7 bits.
    unsigned = quantization.QuantType.QUInt8
    if spec.static:
        convolutions = [index for index, node in enumerate(model.graph.node) if node.op_type == "Conv"]
        last = max(index for index, node in enumerate(model.graph.node) if node.op_type == "Resize")
        trunk = [node.name for node in model.graph.node[convolutions[0] : last + 1]]
        onnx.save(model, path)
        quantization.quantize_static(
            path,
            path,
            _Samples(spec),
            per_channel=True,
            activation_type=unsigned,
            weight_type=quantization.QuantType.QInt8,
            reduce_range=True,
            nodes_to_quantize=trunk + [model.graph.node[index].name for index in convolutions],
        )
    else:
        _quantise_weights_only(model, wide)
        quantization.quantize_dynamic(
            model,
            path,
            op_types_to_quantize=["MatMul", "Gather"],
            per_channel=True,
            weight_type=unsigned,
            nodes_to_exclude=[node.name for node in wide],
        )


def _quantise_weights_only(model: onnx.ModelProto, products: list[onnx.NodeProto]) -> None:
    """ONNX Runtime gives activations one scale a tensor, which is too coarse for the few large ones after a GELU."""
    tensors = {tensor.name: tensor for tensor in model.graph.initializer}
    for name in [node.input[1] for node in products]:
        weights = onnx.numpy_helper.to_array(tensors[name])
        scale = np.abs(weights).max(axis=0) / np.float32(127)
        tensors[name].CopyFrom(onnx.numpy_helper.from_array((weights / scale).round().astype(np.int8), f"{name}_int8"))
        model.graph.initializer.append(onnx.numpy_helper.from_array(scale, f"{name}_scale"))
        model.graph.node.insert(0, onnx.helper.make_node("Mul", [f"{name}_float", f"{name}_scale"], [name]))
        model.graph.node.insert(
            0, onnx.helper.make_node("Cast", [f"{name}_int8"], [f"{name}_float"], to=onnx.TensorProto.FLOAT)
        )

"""Evaluating a saved Core ML package without Apple's runtime. It checks the graph and the weights, and no more.

Each operation is worked in float32, and its result rounded to the type that the program declares, overflow included.
"""

import shutil
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import coremltools as ct
import numpy as np
import torch
from coremltools.converters.mil.frontend.milproto.load import load
from coremltools.converters.mil.mil import Var, types
from torch import Tensor
from torch.nn import functional as F

from acuedge.arrays import Array

_TYPES = {"fp16": torch.float16, "fp32": torch.float32, "int32": torch.int32, "bool": torch.bool}


def _slice(x: Tensor, begin: Tensor, end: Tensor, end_mask: Tensor, squeeze_mask: Tensor | None = None) -> Tensor:
    dropped = [False] * x.ndim if squeeze_mask is None else squeeze_mask.tolist()
    axes = zip(begin.tolist(), end.tolist(), end_mask.tolist(), dropped, strict=True)
    return x[tuple(first if drop else slice(first, None if rest else last) for first, last, rest, drop in axes)]


def _conv(x: Tensor, weight: Tensor, pad_type: str, pad: Tensor, bias: Tensor | None = None, **given: Tensor) -> Tensor:
    top, bottom, left, right = {"custom": pad.tolist(), "valid": [0] * 4}[pad_type]
    strides, dilations, groups = given["strides"].tolist(), given["dilations"].tolist(), int(given["groups"])
    return F.conv2d(F.pad(x, (left, right, top, bottom)), weight, bias, strides, 0, dilations, groups)


def _reducing(reduce: Callable[..., Tensor]) -> Callable[..., Tensor]:
    return lambda x, axes, keep_dims: reduce(x, axes.tolist(), bool(keep_dims))


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": lambda x, y: x + y,
    "cast": lambda x, dtype: x,
    "concat": lambda values, axis, interleave: torch.cat(torch.atleast_1d(values), int(axis)),
    "conv": _conv,
    "exp": lambda x: x.exp(),
    "expand_dims": lambda x, axes: x.unsqueeze(int(axes)),
    "gather": lambda x, indices, axis, batch_dims: x[(slice(None),) * int(axis) + (indices,)],
    "gelu": lambda x, mode: F.gelu(x, approximate={"EXACT": "none"}[mode]),
    "layer_norm": lambda x, axes, gamma, beta, epsilon: F.layer_norm(x, gamma.shape, gamma, beta, float(epsilon)),
    "linear": lambda x, weight, bias: F.linear(x, weight, bias),
    "matmul": lambda x, y, transpose_x, transpose_y: (x.mT if transpose_x else x) @ (y.mT if transpose_y else y),
    "maximum": lambda x, y: x.maximum(y),
    "mul": lambda x, y: x * y,
    "not_equal": lambda x, y: x != y,
    "pad": lambda x, pad, mode, constant_val: F.pad(x, pad.view(-1, 2).flip(0).flatten().tolist(), mode, constant_val),
    "real_div": lambda x, y: x / y,
    "reduce_argmax": lambda x, axis, keep_dims: x.argmax(int(axis), bool(keep_dims)),
    "reduce_max": _reducing(torch.amax),
    "reduce_mean": _reducing(torch.mean),
    "reduce_sum": _reducing(torch.sum),
    "relu": lambda x: x.relu(),
    "reshape": lambda x, shape: x.reshape(shape.tolist()),
    "shape": lambda x: torch.tensor(x.shape),
    "sigmoid": lambda x: x.sigmoid(),
    "slice_by_index": _slice,
    "softmax": lambda x, axis: x.softmax(int(axis)),
    "split": lambda x, split_sizes, axis: x.split(split_sizes.tolist(), int(axis)),
    "stack": lambda values, axis: torch.stack(values, int(axis)),
    "sub": lambda x, y: x - y,
    "transpose": lambda x, perm: x.permute(perm.tolist()),
    "upsample_bilinear": lambda x, scale_factor_height, scale_factor_width, align_corners: F.interpolate(
        x, None, (float(scale_factor_height), float(scale_factor_width)), "bilinear", bool(align_corners)
    ),
}


class ProgramRunner:
    def __init__(self, path: Path) -> None:
        with tempfile.TemporaryDirectory() as scratch:  # coremltools writes to a package that it opens
            package = ct.models.MLModel(str(shutil.copytree(path, Path(scratch, path.name))), skip_model_load=True)
            saved = package.get_spec()
            main = load(saved, saved.specificationVersion, package.weights_dir).functions["main"]
        self.images = {each.name for each in saved.description.input if each.type.WhichOneof("Type") == "imageType"}
        self.constants: dict[str, Any] = {}
        self._outputs = [output.name for output in main.outputs]
        self._steps = []
        for step in main.operations:
            if step.op_type.startswith("const"):
                value = step.outputs[0].val if step.op_type == "const" else step.materialized_val_inference()
                self.constants[step.outputs[0].name] = (
                    value if isinstance(value, str) else _widened(torch.tensor(value))
                )
            else:
                results = [(each.name, _TYPES[types.builtin_to_string(each.dtype)]) for each in step.outputs]
                self._steps.append((_OPERATIONS[step.op_type], dict(step.inputs), results))

    def run(self, inputs: Mapping[str, Array]) -> dict[str, Array]:
        values = self.constants | {
            name: torch.tensor(np.moveaxis(x, 3, 1)).float() if name in self.images else torch.tensor(x)
            for name, x in inputs.items()
        }
        for operate, sources, results in self._steps:
            given = {
                name: values[source.name] if isinstance(source, Var) else [values[each.name] for each in source]
                for name, source in sources.items()
            }
            made = operate(**given)
            for (name, kind), value in zip(results, made if isinstance(made, tuple) else [made], strict=True):
                values[name] = _widened(value.to(kind))
        return {name: values[name].numpy() for name in self._outputs}


def _widened(value: Tensor) -> Tensor:
    return value.float() if value.is_floating_point() else value

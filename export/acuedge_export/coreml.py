"""A spec to Core ML packages. An image goes in as an image, and a text at one of its lengths."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import coremltools as ct
import numpy as np
import torch
from coremltools.optimize import coreml as optimise
from torch import Tensor, nn

from acuedge_export.spec import Spec


class _Positional(nn.Module):
    """Core ML hands an image over channels first, and takes outputs in order."""

    def __init__(self, spec: Spec) -> None:
        super().__init__()
        self.model, self._takes_image = spec.model, spec.takes_image

    def forward(self, x: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.model(x.permute(0, 2, 3, 1) if self._takes_image else x).values())


def convert(spec: Spec, paths: Mapping[str, Path]) -> dict[str, Any]:
    """Writes a package for each precision, and returns what the manifest should say of this format."""
    if spec.takes_image:
        traced = spec.traced.permute(0, 3, 1, 2).float().contiguous()
        given = ct.ImageType(spec.input, traced.shape, color_layout=ct.colorlayout.RGB)
    else:
        traced = spec.traced
        given = ct.TensorType(spec.input, ct.EnumeratedShapes([each.shape for each in spec.examples]), np.int32)
    program = torch.export.export(_Positional(spec).eval(), (traced,), dynamic_shapes=spec.free_length)
    for precision, path in paths.items():
        model = ct.convert(
            program.run_decompositions({}),
            inputs=[given],
            outputs=[ct.TensorType(name, dtype=np.float32) for name in spec.model(spec.traced)],
            compute_precision=ct.precision.FLOAT32 if precision == "float32" else ct.precision.FLOAT16,
            minimum_deployment_target=ct.target.iOS16,
            skip_model_load=True,
        )
        if precision == "int8":  # an image model's other weights decode coordinates, and would drift by 1%
            kinds = ("conv",) if spec.takes_image else ("linear", "gather")
            chosen = dict.fromkeys(kinds, optimise.OpLinearQuantizerConfig())
            model = optimise.linear_quantize_weights(model, optimise.OptimizationConfig(op_type_configs=chosen))
        for descriptions in (model.input_description, model.output_description):
            for name in descriptions:
                descriptions[name] = spec.tensors[name]["meaning"]
        model.save(str(path))
        for part in (path, *path.rglob("*")):  # coremltools leaves some readable by their owner alone
            part.chmod(path.parent.stat().st_mode & (0o777 if part.is_dir() else 0o666))
    return {"input_type": "image" if spec.takes_image else "multi-array", "needs": "iOS 16 or macOS 13"}

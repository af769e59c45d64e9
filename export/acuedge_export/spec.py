"""What the converters and the check need to know of a model."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import nn

from acuedge.arrays import Array
from acuedge.checks.report import Answers


@dataclass(frozen=True)
class Spec:
    name: str
    model: nn.Module
    input: str
    samples: list[Array]  # batches of one; there is a sample of every shape that the model takes
    tensors: Mapping[str, dict[str, Any]] = field(default_factory=dict)  # for the manifest, beside shape and type
    about: dict[str, Any] = field(default_factory=dict)  # the rest of its entry in the manifest
    cases: list[str] = field(default_factory=list)  # for its check in `acuedge.checks`; none of them is a sample
    labels: Answers = field(default_factory=dict)  # of the cases
    static: bool = True  # in int8, an image model's activations are int8 too, with ranges taken from the samples
    wide: str | None = None  # the layers whose inputs are too uneven to share one int8 scale

    @property
    def takes_image(self) -> bool:
        return self.input == "image"

    @property
    def examples(self) -> list[Array]:
        """One sample of each shape, the smallest first."""
        return sorted({sample.shape: sample for sample in self.samples}.values(), key=lambda sample: sample.size)

    @property
    def free_length(self) -> list[dict[int, Any]] | None:
        """For `torch.export`: a model with several shapes takes any length up to the longest."""
        return [{1: torch.export.Dim("length", max=self.examples[-1].shape[1])}] if self.examples[1:] else None

    @property
    def traced(self) -> torch.Tensor:
        return torch.from_numpy(self.examples[len(self.examples) // 2])

    @torch.no_grad()
    def run(self, inputs: Mapping[str, Array]) -> dict[str, Array]:
        """The float model, as a runner."""
        return {name: y.numpy() for name, y in self.model(torch.tensor(inputs[self.input])).items()}

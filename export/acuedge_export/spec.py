"""What the converters and the check need to know of a model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from torch import nn

from acuedge.arrays import Array

Outputs = dict[str, Array]  # each with one row a sample


@dataclass(frozen=True)
class Spec:
    name: str
    model: nn.Module
    input: str
    samples: list[Array]  # batches of one; there is a sample of every shape that the model takes
    static: bool  # int8 activations too, in the convolutions, with ranges taken from the samples
    about: dict[str, Any]  # for the manifest
    measure: str  # what `change` returns
    change: Callable[[Outputs, Outputs], float]  # from the float model's outputs to a file's
    most_change: float
    by_token: tuple[str, ...] = ()  # outputs with a row for each token; the samples' tokens follow each other

    @property
    def examples(self) -> list[Array]:
        """One sample of each shape, the smallest first."""
        return sorted({sample.shape: sample for sample in self.samples}.values(), key=lambda sample: sample.size)

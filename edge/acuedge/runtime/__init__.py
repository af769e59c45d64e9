"""Model bundles, and the runtimes that run them."""

import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:  # `acuedge point` needs no NumPy
    from acuedge.arrays import Array

RUNTIMES = ("tflite", "onnx", "coreml")  # each is also a format of files
MODULES = {name: f"acuedge.runtime.{name}" for name in RUNTIMES}  # each has `load`; Android sets its own for tflite
PRECISIONS = ("int8", "float16", "float32")


def runs_here(runtime: str) -> bool:
    return runtime != "coreml" or sys.platform == "darwin"


class Runner(Protocol):
    """One loaded model. Tensors go by name, and several threads may call it."""

    def run(self, inputs: Mapping[str, "Array"]) -> dict[str, "Array"]: ...

"""LiteRT. A model with several input shapes has one signature for each."""

import threading
from collections.abc import Mapping
from pathlib import Path

from ai_edge_litert.interpreter import Interpreter

from acuedge.arrays import Array
from acuedge.quiet import silenced


class TfliteRunner:
    def __init__(self, path: Path, threads: int) -> None:
        self._lock = threading.Lock()
        self._interpreter = Interpreter(model_content=path.read_bytes(), num_threads=threads)
        with silenced(2):  # LiteRT announces its delegate, and has no switch for that
            self._interpreter.allocate_tensors()
        self._signatures = {}
        for key in self._interpreter.get_signature_list():
            signature = self._interpreter.get_signature_runner(key)
            inputs = signature.get_input_details()
            self._signatures[frozenset((name, tuple(inputs[name]["shape"])) for name in inputs)] = signature

    def run(self, inputs: Mapping[str, Array]) -> dict[str, Array]:
        signature = self._signatures[frozenset((name, value.shape) for name, value in inputs.items())]
        with self._lock:
            return signature(**inputs)


load = TfliteRunner

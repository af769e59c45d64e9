"""ONNX Runtime, on the CPU."""

from collections.abc import Mapping
from pathlib import Path

import onnxruntime

from acuedge.arrays import Array


class OnnxRunner:
    def __init__(self, path: Path, threads: int) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        self._session = onnxruntime.InferenceSession(path.read_bytes(), options, providers=["CPUExecutionProvider"])
        self._outputs = [output.name for output in self._session.get_outputs()]

    def run(self, inputs: Mapping[str, Array]) -> dict[str, Array]:
        return dict(zip(self._outputs, self._session.run(None, dict(inputs)), strict=True))


load = OnnxRunner

"""Core ML, which runs only on macOS and picks its own threads."""

import threading
from collections.abc import Mapping
from pathlib import Path

import coremltools
from PIL import Image

from acuedge.arrays import Array


class CoremlRunner:
    def __init__(self, path: Path, threads: int) -> None:
        self._lock = threading.Lock()
        self._model = coremltools.models.MLModel(str(path))

    def run(self, inputs: Mapping[str, Array]) -> dict[str, Array]:
        features = {name: Image.fromarray(x[0]) if name == "image" else x for name, x in inputs.items()}
        with self._lock:
            return dict(self._model.predict(features))


load = CoremlRunner

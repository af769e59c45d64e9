"""LiteRT's Java interpreter through pyjnius: the `tflite` runtime on Android.

Load all models first and on the main thread, since only its class loader knows the app's classes.
Any thread may run them.
"""

import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from jnius import autoclass

from acuedge.arrays import Array

_Interpreter, _Options = (
    autoclass("org.tensorflow.lite.Interpreter"),
    autoclass("org.tensorflow.lite.Interpreter$Options"),
)
_ByteBuffer, _File, _HashMap = map(autoclass, ("java.nio.ByteBuffer", "java.io.File", "java.util.HashMap"))
_ORDER = autoclass("java.nio.ByteOrder").nativeOrder()
_LOCK = threading.Lock()  # for all models: pyjnius binds a method to its object in a place that a class's objects share


class _Side:
    """A signature's inputs or outputs, with a buffer for each."""

    def __init__(self, tensors: dict[str, Any], allocate: Any) -> None:
        self.shapes = {name: tuple(tensor.shape()) for name, tensor in tensors.items()}
        self.buffers = {name: allocate(tensor.numBytes()).order(_ORDER) for name, tensor in tensors.items()}
        self.by_name = _HashMap()
        for name, buffer in self.buffers.items():
            self.by_name.put(name, buffer)


class LitertRunner:
    def __init__(self, path: Path, threads: int) -> None:
        options = _Options()
        options.setNumThreads(threads)
        self._signatures = {}
        self._interpreter = model = _Interpreter(_File(str(path)), options)
        for key in model.getSignatureKeys():
            given = {name: model.getInputTensorFromSignature(name, key) for name in model.getSignatureInputs(key)}
            made = {name: model.getOutputTensorFromSignature(name, key) for name in model.getSignatureOutputs(key)}
            inputs = _Side(given, _ByteBuffer.allocateDirect)
            self._signatures[frozenset(inputs.shapes.items())] = key, inputs, _Side(made, _ByteBuffer.allocate)

    def run(self, inputs: Mapping[str, Array]) -> dict[str, Array]:
        key, given, made = self._signatures[frozenset((name, value.shape) for name, value in inputs.items())]
        with _LOCK:
            for name, buffer in given.buffers.items():
                buffer.rewind()
                buffer.put(inputs[name].tobytes(), 0, inputs[name].nbytes, pass_by_reference=False)
            for buffer in (*given.buffers.values(), *made.buffers.values()):
                buffer.rewind()
            self._interpreter.runSignature(given.by_name, made.by_name, key)
            return {
                name: np.frombuffer(buffer.array().tostring(), np.float32).reshape(made.shapes[name]).copy()
                for name, buffer in made.buffers.items()
            }


load = LitertRunner

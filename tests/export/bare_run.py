"""Run stored inputs through a model file with nothing but numpy and its runtime: bare_run.py FILE INPUTS OUTPUTS."""

import sys
from importlib import import_module
from importlib.util import find_spec

import numpy as np

path, name = sys.argv[1], "ids" if "text" in sys.argv[1].rsplit("/", 1)[-1] else "image"
if path.endswith(".onnx"):
    options = import_module("onnxruntime").SessionOptions()
    options.intra_op_num_threads = 1
    session = import_module("onnxruntime").InferenceSession(path, options)
    names = [output.name for output in session.get_outputs()]

    def run(x):
        return dict(zip(names, session.run(names, {name: x}), strict=True))
else:
    assert not find_spec("tensorflow")
    package = "tflite_runtime" if find_spec("tflite_runtime") else "ai_edge_litert"
    interpreter = import_module(f"{package}.interpreter").Interpreter(path, num_threads=1)

    def run(x):
        return interpreter.get_signature_runner(f"length_{x.shape[1]}" if name == "ids" else None)(**{name: x})


rows = [run(x) for x in np.load(sys.argv[2]).values()]
np.savez(sys.argv[3], **{f"{index} {key}": value for index, row in enumerate(rows) for key, value in row.items()})

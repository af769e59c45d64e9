"""Opening a bundle with a bare runtime: LiteRT or ONNX Runtime."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

Run = Callable[[Any], dict[str, Any]]  # a batch of one in; each output's first row out


class Bundle:
    def __init__(self, folder: str | Path, runtime: str = "tflite") -> None:
        """`runtime` is a key of a model's `files`, such as `onnx` or `tflite-float16`."""
        self.folder, self.runtime = Path(folder), runtime
        self.manifest = json.loads((self.folder / "manifest.json").read_bytes())
        if self.manifest["format_version"] != 1 or "data" not in self.manifest:
            raise ValueError("this code reads bundle format 1, from acuedge 0.4.0 on")
        self.models = self.manifest["models"]

    def read(self, entry: dict[str, Any]) -> bytes:
        data = (self.folder / entry["name"]).read_bytes()
        if hashlib.sha256(data).hexdigest() != entry["sha256"]:
            raise ValueError(f"{entry['name']} is damaged")
        return data

    def data(self, name: str) -> Any:
        return json.loads(self.read(self.manifest["data"][name]))

    def load(self, model: str) -> Run:
        file, (name,) = self.models[model]["files"][self.runtime], self.models[model]["inputs"]
        if file["format"] == "onnx":
            import onnxruntime

            session = onnxruntime.InferenceSession(self.read(file))
            names = [output.name for output in session.get_outputs()]
            return lambda x: {key: y[0] for key, y in zip(names, session.run(names, {name: x}), strict=True)}

        from ai_edge_litert.interpreter import Interpreter  # or tflite_runtime.interpreter

        interpreter = Interpreter(model_content=self.read(file))
        runners = {tuple(shape): interpreter.get_signature_runner(key) for key, shape in file["signatures"].items()}
        return lambda x: {key: y[0] for key, y in runners[x.shape](**{name: x}).items()}

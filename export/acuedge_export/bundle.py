"""Convert, check and write a bundle. If any file fails its check, nothing is written."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import torch

from acuedge.arrays import Array
from acuedge.errors import AcuedgeError
from acuedge.files import staged, write_whole
from acuedge.quiet import silenced
from acuedge.runtime.bundle import FORMAT_VERSION, MANIFEST
from acuedge_export.ear import detector_spec, landmarks_spec
from acuedge_export.spec import Outputs, Spec
from acuedge_export.text import text_spec

BUNDLES = {"ear": (detector_spec, landmarks_spec), "text": (text_spec,)}


class ExportError(AcuedgeError):
    """A converted model does not give its checkpoint's answers."""


def write_bundle(specs: list[Spec], formats: Iterable[str], folder: Path) -> dict[str, Any]:
    """Returns the manifest."""
    with tempfile.TemporaryDirectory() as scratch:
        models = {spec.name: _export(spec, formats, Path(scratch)) for spec in specs}
        for file in Path(scratch).iterdir():
            with staged(folder / file.name) as copy:
                shutil.copyfile(file, copy)
    manifest = {"format_version": FORMAT_VERSION, "models": models}
    write_whole(folder / MANIFEST, json.dumps(manifest, ensure_ascii=False, indent=1).encode() + b"\n")
    return manifest


def _export(spec: Spec, formats: Iterable[str], scratch: Path) -> dict[str, Any]:
    with torch.no_grad():
        exact = _outputs(spec, lambda x: {name: y.numpy() for name, y in spec.model(torch.from_numpy(x)).items()})
    shape = [int(sizes[0]) if len(set(sizes)) == 1 else None for sizes in np.array([x.shape for x in spec.examples]).T]
    shapes = {
        name: [1, None, *y.shape[2:]] if name in spec.by_token else [1, *y.shape[1:]] for name, y in exact.items()
    }
    return {
        "files": {name: _convert(spec, exact, scratch / f"{spec.name}.{name}") for name in formats},
        "inputs": {spec.input: {"shape": shape, "dtype": str(spec.samples[0].dtype)}},
        "outputs": {name: {"shape": shapes[name], "dtype": str(y.dtype)} for name, y in exact.items()},
        **spec.about,
    }


def _convert(spec: Spec, exact: Outputs, path: Path) -> dict[str, Any]:
    kind = path.suffix[1:]
    with silenced(1), silenced(2):
        import_module(f"acuedge_export.{kind}").convert(spec, path)
    data = path.read_bytes()
    runner = import_module(f"acuedge.runtime.{kind}").load(data, 1)
    change = spec.change(exact, _outputs(spec, lambda x: runner.run({spec.input: x})))
    if not change <= spec.most_change:
        raise ExportError(f"{path.name}: {spec.measure} is {change:.2%}; at most {spec.most_change:.2%} passes")
    check = {"measure": spec.measure, "value": round(change, 5)}
    return {"name": path.name, "precision": "int8", "sha256": hashlib.sha256(data).hexdigest(), "against_float": check}


def _outputs(spec: Spec, run: Callable[[Array], Outputs]) -> Outputs:
    rows = [run(sample) for sample in spec.samples]
    return {name: np.concatenate([row[name] for row in rows], int(name in spec.by_token)) for name in rows[0]}

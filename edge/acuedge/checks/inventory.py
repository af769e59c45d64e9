"""The model files that a folder of bundles holds."""

import json
from dataclasses import dataclass
from pathlib import Path

from acuedge.checks.cases import Cases
from acuedge.errors import BundleError
from acuedge.runtime.manifest import MANIFEST, Entry, Folder, checked_path, models_folder, read_manifest, refusing


@dataclass(frozen=True)
class ModelFile:
    folder: Path
    model: str
    format: str
    precision: str
    about: Entry  # of the model
    entry: Entry  # of this file

    def cases(self) -> Cases | None:
        """None in a bundle from before 0.4.0."""
        if "cases" not in self.about:
            return None
        return Cases(**json.loads(checked_path(self.folder, self.about["cases"]).read_bytes()))


def bundles_in(models: Folder) -> list[Path]:
    """`models` is one bundle, or the folder that holds `ear` and `text`."""
    root = models_folder(models)
    if (root / MANIFEST).exists():
        return [root]
    if not (bundles := [root / name for name in ("ear", "text") if (root / name).is_dir()]):
        raise BundleError(f"{root}: no bundle here; expected a folder from `acuedge export`, or an unzipped download")
    return bundles


def model_files(folder: Path, runtime: str | None, precision: str | None) -> list[ModelFile]:
    """None takes every runtime or precision."""
    with refusing(folder):
        files = [
            ModelFile(folder, name, key.split("-")[0], entry["precision"], about, entry)
            for name, about in read_manifest(folder)["models"].items()
            for key, entry in about["files"].items()
        ]
    if not (
        files := [file for file in files if runtime in (None, file.format) and precision in (None, file.precision)]
    ):
        wanted = " ".join(filter(None, [precision, runtime, "file"]))
        raise BundleError(f"{folder}: the bundle has no {wanted}; `acuedge export` writes one")
    return files

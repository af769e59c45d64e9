"""Loading one model of a bundle."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TypeAlias

from acuedge.errors import BundleError, InputError
from acuedge.extras import needs_extra
from acuedge.runtime import MODULES, PRECISIONS, RUNTIMES, Runner, runs_here
from acuedge.runtime.manifest import Entry, Folder, checked_path, file_key, models_folder, read_manifest, refusing
from acuedge_assets import OPEN_MODELS


@dataclass(frozen=True)
class Model:
    about: Entry  # what the manifest says of it
    runner: Runner


Models: TypeAlias = Folder | dict[str, Model]  # export runs the library on float models that are in no folder


def load_model(
    bundle: str, name: str, runtime: str, threads: int, models: Models, precision: str | None = None
) -> Model:
    """`models` holds the bundles `ear` and `text`. The default precision is the smallest that the bundle has."""
    if isinstance(models, dict):
        return models[name]
    if runtime not in RUNTIMES:
        raise InputError(f"expected the runtime coreml, tflite or onnx, got {runtime!r}")
    if not runs_here(runtime):
        raise InputError("the coreml runtime needs macOS; use tflite or onnx here")
    if precision not in (None, *PRECISIONS):
        raise InputError(f"expected the precision int8, float16 or float32, got {precision!r}")
    if not 1 <= threads <= 256:
        raise InputError(f"expected 1 to 256 threads, got {threads}")
    folder = models_folder(models) / bundle
    if folder == OPEN_MODELS / "text":
        raise BundleError("the open models are for the ear only; a complaint needs the default ones")
    with refusing(folder):
        about = read_manifest(folder)["models"][name]
        keys = [file_key(runtime, each) for each in PRECISIONS if precision in (None, each)]
        if not (files := [about["files"][key] for key in keys if key in about["files"]]):
            wanted = f"{precision} {runtime}" if precision else runtime
            raise BundleError(f"{folder}: the bundle has no {wanted} file for {name}; `acuedge export` writes one")
    return Model(about, load_runner(runtime, checked_path(folder, files[0]), threads))


def load_runner(runtime: str, path: Path, threads: int) -> Runner:
    with needs_extra(runtime):
        load = import_module(MODULES[runtime]).load
    try:
        runner: Runner = load(path, threads)
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise BundleError(f"{path}: the {runtime} runtime cannot load it ({' '.join(str(error).split())})") from None
    return runner

"""Convert, check and write a bundle. If any file fails its check, nothing is written."""

import json
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from acuedge.checks.cases import Cases
from acuedge.quiet import silenced
from acuedge.runtime.manifest import FORMAT_VERSION, MANIFEST, Entry, checksum, digest, file_key, size_of
from acuedge_export.data import data_files, terms
from acuedge_export.reference import reference_files
from acuedge_export.spec import Spec
from acuedge_export.specs import cases_of, described
from acuedge_export.verification import checked_with, judged

_SUFFIXES = {"tflite": "tflite", "onnx": "onnx", "coreml": "mlpackage"}


def write_bundle(specs: list[Spec], formats: Sequence[str], precisions: Sequence[str], folder: Path) -> Entry:
    """`folder` is named `ear` or `text`. Other files in it are left alone. Returns the manifest."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder.parent) as scratch:
        (draft := Path(scratch, folder.name)).mkdir()
        models = {spec.name: _export(spec, formats, precisions, draft) for spec in specs}
        manifest = {
            "format_version": FORMAT_VERSION,
            "made_by": f"acuedge {version('acuedge')}",
            "terms": terms(models),
            "data": _add(draft, data_files(models)),
            "reference": _add(draft, reference_files(folder.name, {spec.name: spec for spec in specs}, models)),
            "models": models,
        }
        manifest["checksum"] = checksum(manifest)
        (draft / MANIFEST).write_bytes(json.dumps(manifest, ensure_ascii=False, indent=1).encode() + b"\n")
        _move_into(draft, folder)
    return manifest


def _export(spec: Spec, formats: Sequence[str], precisions: Sequence[str], draft: Path) -> Entry:
    about, cases = described(spec), cases_of(spec)
    files = {key: file for kind in formats for key, file in _convert(spec, about, cases, kind, precisions, draft)}
    (stored,) = _add(draft, {f"reference/{spec.name}.cases.json": asdict(cases)}).values()
    return {"files": files, "cases": stored, **about}


def _convert(
    spec: Spec, about: Entry, cases: Cases, kind: str, precisions: Sequence[str], draft: Path
) -> Iterator[tuple[str, Entry]]:
    paths = {each: draft / f"{spec.name}.{each}.{_SUFFIXES[kind]}".replace(".int8", "") for each in precisions}
    of_the_format = _converted(spec, kind, paths)
    for precision, path in paths.items():
        report = judged(kind, path, about, cases)
        if not report.passes and precision == "int8" and spec.takes_image and kind != "coreml":
            print(f"acuedge: {path.name} keeps float activations, which is slower; in int8, {report}", file=sys.stderr)
            _converted(replace(spec, static=False), kind, {precision: path})
            report = judged(kind, path, about, cases)
        report.require(f"{path.name} was not written, nor the rest of its bundle")
        main = report.changes[0].measure
        yield (
            file_key(kind, precision),
            {"name": path.name, "format": kind, "precision": precision, "bytes": size_of(path), "sha256": digest(path)}
            | of_the_format
            | {"checked_with": checked_with(kind), "accuracy": report.accuracy, "change_from_float": report.values}
            | {"against_float": {"measure": main, "value": report.values[main]}},
        )


def _converted(spec: Spec, kind: str, paths: dict[str, Path]) -> Entry:
    with silenced(1), silenced(2):
        return dict(import_module(f"acuedge_export.{kind}").convert(spec, paths))


def _add(draft: Path, files: dict[str, object]) -> Entry:
    """Writes bytes as they are and the rest as JSON. Returns their entries, by file name."""
    for name, content in files.items():
        data = content if isinstance(content, bytes) else _compact(content)
        (draft / name).parent.mkdir(exist_ok=True)
        (draft / name).write_bytes(data)
    return {Path(name).name: {"name": name, "sha256": digest(draft / name)} for name in files}


def _compact(content: object) -> bytes:
    return json.dumps(content, ensure_ascii=False, separators=(",", ":"), allow_nan=False).encode() + b"\n"


def _move_into(draft: Path, folder: Path) -> None:
    """Renames only, and the manifest last, so a full disk cannot spoil the bundle that was there."""
    folder.mkdir(exist_ok=True)
    for part in sorted(draft.iterdir(), key=lambda part: part.name == MANIFEST):
        if part.suffix == ".mlpackage" and (folder / part.name).exists():
            shutil.rmtree(folder / part.name)
        if part.is_dir() and not part.suffix:
            _move_into(part, folder / part.name)
        else:
            part.replace(folder / part.name)

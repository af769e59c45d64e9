"""Reloading a model file, and judging it."""

from pathlib import Path

from acuedge.checks.cases import Cases
from acuedge.checks.report import Report
from acuedge.extras import needs_extra
from acuedge.quiet import silenced
from acuedge.runtime import Runner, runs_here
from acuedge.runtime.bundle import Model, load_runner
from acuedge.runtime.manifest import Entry

_RUN_IN = {"tflite": "LiteRT", "onnx": "ONNX Runtime", "coreml": "Core ML"}


def judged(kind: str, path: Path, about: Entry, cases: Cases, threads: int = 1) -> Report:
    return cases.judge(Model(about, runner_of(kind, path, threads)))


def checked_with(kind: str) -> str:
    return _RUN_IN[kind] if runs_here(kind) else "its saved program; not run on Apple's runtime"


def runner_of(kind: str, path: Path, threads: int) -> Runner:
    if runs_here(kind):
        return load_runner(kind, path, threads)
    with needs_extra("export"), silenced(2):  # coremltools warns of each part of macOS that it misses
        from acuedge_export.mil import ProgramRunner

        return ProgramRunner(path)

"""Measure each model file on this machine: size, accuracy, change from float, time and memory."""

import argparse
from dataclasses import dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING

from acuedge.cli.options import add_json_option, add_model_options
from acuedge.cli.output import complain, print_json, print_table
from acuedge.errors import AcuedgeError
from acuedge.runtime import runs_here

if TYPE_CHECKING:
    from acuedge.checks.inventory import ModelFile

_PACKAGES = {"tflite": "ai_edge_litert", "onnx": "onnxruntime", "coreml": "coremltools"}
_HEADER = ["model", "format", "precision", "status", "MB", "metric", "change from float", "median ms", "p95 ms"]


@dataclass(slots=True)
class Row:
    model: str
    format: str
    precision: str
    status: str = "ok"
    size_mb: float | None = None
    metric: dict[str, float] | None = None
    change_from_float: dict[str, float] | None = None
    median_ms: float | None = None
    p95_ms: float | None = None
    peak_mb: float | None = None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_options(parser, runtime=None)
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    from acuedge.checks.inventory import bundles_in, model_files

    files = [file for folder in bundles_in(args.models) for file in model_files(folder, args.runtime, args.precision)]
    rows = [_measured(file, args.threads) for file in files]
    if args.json:
        for row in rows:
            print_json(row)
    else:
        print_table([[*_HEADER, "peak MB"], *map(_cells, rows)])
    return int(any(row.status == "failed" for row in rows))


def _measured(file: "ModelFile", threads: int) -> Row:
    from acuedge.checks.timing import cost_of
    from acuedge.runtime.bundle import Model, load_runner
    from acuedge.runtime.manifest import checked_path, size_of

    row = Row(file.model, file.format, file.precision)
    try:
        path = checked_path(file.folder, file.entry)
        row.size_mb = round(size_of(path) / 1e6, 2)
        if not runs_here(file.format):
            row.status = "not run on Apple's runtime"
            row.metric, row.change_from_float = file.entry["accuracy"], file.entry["change_from_float"]  # from export
        elif not find_spec(_PACKAGES[file.format]):
            row.status = f"needs acuedge[{file.format}]"
        else:
            cost = cost_of(file.format, path, file.about["inputs"], threads)
            row.median_ms, row.p95_ms, row.peak_mb = cost.median_ms, cost.p95_ms, cost.peak_mb
            if not (cases := file.cases()):
                row.status = "no stored cases"
                return row
            report = cases.judge(Model(file.about, load_runner(file.format, path, threads)))
            row.metric, row.change_from_float = report.accuracy, report.values
            report.require(path)
    except AcuedgeError as error:
        complain(error)
        row.status = "failed"
    return row


def _cells(row: Row) -> list[str]:
    def first(measures: dict[str, float] | None) -> str:
        return "{} {:.2%}".format(*next(iter(measures.items()))) if measures else "-"

    def number(value: float | None, digits: int) -> str:
        return "-" if value is None else f"{value:.{digits}f}"

    named = [row.model, row.format, row.precision, row.status]
    costs = [number(row.median_ms, 2), number(row.p95_ms, 2), number(row.peak_mb, 0)]
    return [*named, number(row.size_mb, 1), first(row.metric), first(row.change_from_float), *costs]

"""Check a bundle's files, and judge each model against the float one again."""

import argparse
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from acuedge.cli.options import add_json_option, add_model_options
from acuedge.cli.output import complain, print_json
from acuedge.errors import AcuedgeError, BundleError
from acuedge.extras import needs_extra
from acuedge.runtime.manifest import checked_path, read_manifest

if TYPE_CHECKING:
    from acuedge.checks.cases import Cases
    from acuedge.checks.inventory import ModelFile


@dataclass(frozen=True, slots=True)
class Verdict:
    source: str
    checked_with: str
    accuracy: dict[str, float]
    change_from_float: dict[str, float]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folders", nargs="*", metavar="DIR", help="a bundle, or the folder of both (default: the shipped ones)"
    )
    parser.add_argument(
        "--checkpoints", type=Path, metavar="DIR", help="judge against these, and not the bundle's stored cases"
    )
    add_model_options(parser, runtime=None)
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    from acuedge.checks.inventory import bundles_in, model_files

    passed = []
    for folder in [folder for given in args.folders or [args.models] for folder in bundles_in(given)]:
        try:
            files = model_files(folder, args.runtime, args.precision)
            for entry in read_manifest(folder).get("reference", {}).values():
                checked_path(folder, entry)
            cases = {name: _cases(file, args.checkpoints) for name, file in {f.model: f for f in files}.items()}
            passed += [_verify(file, cases[file.model], args) for file in files]
        except AcuedgeError as error:
            _refuse(error, folder, args.json)
            passed.append(False)
    return int(not all(passed))


def _cases(file: "ModelFile", checkpoints: Path | None) -> "Cases":
    if checkpoints:
        with needs_extra("export"):
            from acuedge_export.specs import cases_of, read_spec

            return cases_of(read_spec(file.model, checkpoints))
    if not (cases := file.cases()):
        raise BundleError(f"{file.folder}: it is from before 0.4.0 and stores no cases; give its --checkpoints")
    return cases


def _verify(file: "ModelFile", cases: "Cases", args: argparse.Namespace) -> bool:
    from acuedge_export.verification import checked_with, judged

    try:
        path = checked_path(file.folder, file.entry)
        report = judged(file.format, path, file.about, cases, args.threads)
        report.require(path)
    except AcuedgeError as error:
        _refuse(error, file.folder / file.entry["name"], args.json)
        return False
    if args.json:
        print_json(Verdict(str(path), checked_with(file.format), report.accuracy, report.values))
    else:
        print(f"{path}  passes in {checked_with(file.format)}: {report}", flush=True)
    return True


def _refuse(error: AcuedgeError, source: Path, as_json: bool) -> None:
    if as_json:
        print_json({"source": str(source), "error": str(error)})
    complain(error, None if str(source) in str(error) else str(source))

"""Options that several commands share."""

import argparse
from typing import Any

from acuedge.batches import cores
from acuedge.runtime import PRECISIONS, RUNTIMES


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number of at least 1, got {text!r}")
    return int(text)


def add_model_options(parser: argparse.ArgumentParser, runtime: str | None = "tflite") -> None:
    """With no default runtime, the command takes every file of a bundle."""
    precision = "the smallest that the bundle has" if runtime else "all"
    parser.add_argument("--runtime", default=runtime, metavar="|".join(RUNTIMES), help=f"default: {runtime or 'all'}")
    parser.add_argument("--precision", choices=PRECISIONS, help=f"default: {precision}")
    parser.add_argument("--threads", type=positive, default=1, metavar="N", help="for each model (default: 1)")
    parser.add_argument(
        "--models", metavar="DIR",
        help="the output of `acuedge export`, or `open` for the ear models trained on renders alone",
    )  # fmt: skip


def add_profile_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--profile", metavar="FILE", help="place points as in this output of `acuedge calibrate`")


def model_options(args: argparse.Namespace) -> dict[str, Any]:
    return {"runtime": args.runtime, "threads": args.threads, "models": args.models, "precision": args.precision}


def jobs(args: argparse.Namespace) -> int:
    """The inputs of a batch that are worked on at once."""
    return max(cores() // int(args.threads), 1)


def add_audience_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--audience", choices=("patient", "practitioner"), default="patient", help="default: patient")


def add_advice_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--top", type=positive, metavar="N", help="points to list (default: 5, or 10 for a practitioner)"
    )
    add_audience_option(parser)
    parser.add_argument("--pregnant", action="store_true", help="the person is or may be pregnant")
    add_json_option(parser)


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object for each input")


def advice_options(args: argparse.Namespace) -> dict[str, Any]:
    return {"audience": args.audience, "pregnant": args.pregnant, "top": args.top}

"""What the training commands share."""

import argparse
import dataclasses
import math
import os
import sys
from pathlib import Path
from typing import Any

from acuedge.errors import InputError

_DATA = os.environ.get("ACUEDGE_DATA")


def add_data_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data", type=Path, default=_DATA, metavar="DIR", help="see docs/training.md (default: $ACUEDGE_DATA)"
    )


def data_folder(args: argparse.Namespace) -> Path:
    if args.data is None:
        raise InputError("give --data, a folder laid out as docs/training.md says")
    return Path(args.data)


def head_model(args: argparse.Namespace) -> Path:
    return args.head_model or data_folder(args) / "ears" / "head_model"


def sized(recipe: Any, args: argparse.Namespace, **shares: float) -> Any:
    """The recipe with the sizes that were given, and each stage's share of the time."""
    if not args.minutes > 0:
        raise InputError(f"expected --minutes above 0, got {args.minutes}")
    sizes = {name: size for name in ("batch", "renders", "messages") if (size := getattr(args, name, None))}
    growth = recipe.batch / sizes.get("batch", recipe.batch)  # smaller batches take more steps
    stages = {
        name: dataclasses.replace(
            stage := getattr(recipe, name),
            steps=min(math.ceil(stage.steps * growth), args.steps or sys.maxsize),
            seconds=60 * args.minutes * share,
        )
        for name, share in shares.items()
    }
    return dataclasses.replace(recipe, **sizes, **stages)

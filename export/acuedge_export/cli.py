"""Convert checkpoints to TFLite, ONNX and Core ML bundles, and check each file against its checkpoint."""

import argparse
import sys
from pathlib import Path

from acuedge.errors import InputError
from acuedge.extras import needs_extra
from acuedge.runtime import PRECISIONS, RUNTIMES
from acuedge_assets import CHECKPOINTS

_CHECKPOINT_OF = {"ear": "landmarks.safetensors", "text": "text.safetensors"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bundles", nargs="*", metavar="ear|text", help="default: each that has a checkpoint")
    parser.add_argument(
        "--checkpoints", type=Path, default=CHECKPOINTS, metavar="DIR",
        help="the output of `acuedge train` (default: a checkout's assets/checkpoints)",
    )  # fmt: skip
    parser.add_argument("--out", type=Path, default=Path("models"), metavar="DIR", help="default: models")
    parser.add_argument("--format", action="append", choices=RUNTIMES, help="default: all")
    parser.add_argument("--precision", action="append", choices=PRECISIONS, help="default: all")


def run(args: argparse.Namespace) -> int:
    with needs_extra("export"):
        from acuedge_export.bundle import write_bundle
        from acuedge_export.specs import BUNDLES, read_spec

        if unknown := set(args.bundles) - BUNDLES.keys():
            raise InputError(f"expected the bundle ear or text, got {min(unknown)!r}")
        names = args.bundles or [name for name, file in _CHECKPOINT_OF.items() if (args.checkpoints / file).exists()]
        if not names:
            raise InputError(
                f"{args.checkpoints}: no checkpoints here; give --checkpoints the output of `acuedge train`"
            )
        formats = [each for each in RUNTIMES if each in (args.format or RUNTIMES)]
        precisions = [each for each in PRECISIONS if each in (args.precision or PRECISIONS)]
        for name in names:
            specs, folder = [read_spec(model, args.checkpoints) for model in BUNDLES[name]], args.out / name
            print(f"acuedge: converting and checking {name}, which takes a few minutes", file=sys.stderr)
            for model in write_bundle(specs, formats, precisions, folder)["models"].values():
                for file in model["files"].values():
                    change = "{measure} {value:.2%}".format(**file["against_float"])
                    print(f"{folder / file['name']}  {file['bytes'] / 1e6:.1f} MB  {change}, in {file['checked_with']}")
    return 0

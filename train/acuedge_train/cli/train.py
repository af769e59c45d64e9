"""Train the ear models or the text model."""

import argparse
import io
import math
import shutil
import sys
from contextlib import redirect_stdout
from pathlib import Path

from acuedge.cli.options import positive
from acuedge.extras import needs_extra
from acuedge.files import staged
from acuedge_train.cli import train_ear, train_text
from acuedge_train.cli.options import add_data_option, data_folder, head_model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    jobs = parser.add_subparsers(required=True, metavar="JOB")
    for name, job in (
        ("ear", train_ear.run),
        ("text", train_text.run),
        ("template", _template),
        ("evidence", _evidence),
    ):
        command = jobs.add_parser(name, help=job.__doc__, description=job.__doc__)
        command.set_defaults(job=job)
        add_data_option(command)
        command.add_argument("--out", type=Path, required=True, help="where to write")
        if job in (train_ear.run, _template):
            command.add_argument(
                "--head-model", type=Path, metavar="DIR", help="ICT-FaceKit (default: ears/head_model of the data)"
            )
        if job in (train_ear.run, train_text.run):
            command.add_argument(
                "--minutes", type=float, default=math.inf, help="the most time for fitting, over all stages"
            )
            command.add_argument("--batch", type=positive, metavar="N", help="32 suits a CPU")
            command.add_argument("--steps", type=positive, metavar="N", help="the most in a stage")
            command.add_argument(
                "--accumulate", type=positive, metavar="N", help="batches in a step (default: one for each process)"
            )
        if job is train_ear.run:
            train_ear.add_arguments(command)
        if job is train_text.run:
            train_text.add_arguments(command)


def run(args: argparse.Namespace) -> int:
    with needs_extra("train"):
        if args.job in (train_ear.run, train_text.run):
            _together(args)
        else:
            args.job(args)
    return 0


def _together(args: argparse.Namespace) -> None:
    """Every process does the whole job, and only the first one's output stays."""
    from acuedge_train import team

    args.out /= f".process-{team.RANK}" if team.RANK else ""
    with team.joined(args.accumulate), redirect_stdout(io.StringIO() if team.RANK else sys.stdout):
        args.job(args)
    if team.RANK:
        shutil.rmtree(args.out)


def _template(args: argparse.Namespace) -> None:
    """Draw the landmarks and points on the template ear, as a picture to review."""
    from PIL import Image

    from acuedge_train.ear.render.drawing import draw_template
    from acuedge_train.ear.render.head import HeadModel
    from acuedge_train.ear.render.shape import EarShapes

    picture = Image.fromarray(draw_template(EarShapes(HeadModel.load(head_model(args)))))
    with staged(args.out) as scratch:
        picture.save(scratch, Image.registered_extensions().get(args.out.suffix.lower(), "PNG"))


def _evidence(args: argparse.Namespace) -> None:
    """Rebuild the atlas's indications.tsv, and its index beside it, from the books and the labels."""
    from acuedge_train.text.books import write_evidence

    write_evidence(data_folder(args), args.out)

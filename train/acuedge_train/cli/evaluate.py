"""Score a bundle on the data that it was not trained on, or repeat one of the text papers' comparisons."""

import argparse
from collections.abc import Iterable
from pathlib import Path

import acuedge
from acuedge.cli.options import add_model_options, model_options, positive
from acuedge.cli.output import print_json
from acuedge.errors import InputError
from acuedge.extras import needs_extra
from acuedge_assets import CHECKPOINTS
from acuedge_train.cli.options import add_data_option, data_folder
from acuedge_train.figures import Figure


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("job", choices=("ear", "text", "meridians", "ten-points", "public-notes", "stages", "taggers"))
    parser.add_argument("--json", action="store_true", help="print one JSON object for each figure")
    parser.add_argument(
        "--folds", nargs="+", type=Path, default=[], metavar="DIR",
        help="ear: score points with these exported folds of `acuedge train ear --folds`",
    )  # fmt: skip
    parser.add_argument("--dev", action="store_true", help="text: score the dev splits, which are for tuning")
    parser.add_argument("--plot", type=Path, metavar="PNG", help="meridians: draw the confusion matrix")
    parser.add_argument(
        "--checkpoints", type=Path, default=CHECKPOINTS, metavar="DIR", help="ten-points, public-notes: what to tune"
    )
    parser.add_argument("--stages", type=Path, metavar="DIR", help="stages, taggers: a text-* folder of a training run")
    parser.add_argument("--steps", type=positive, metavar="N", help="public-notes, stages, taggers: of each fit")
    add_data_option(parser)
    add_model_options(parser)


def run(args: argparse.Namespace) -> int:
    with needs_extra("train"):
        figures = _figures(args)
    for figure in figures:
        if args.json:
            print_json(figure)
        else:
            print(f"{figure.name:<66}{'-' if figure.value is None else f'{figure.value:.2%}':>8}  of {figure.count}")
    return 0


def _figures(args: argparse.Namespace) -> Iterable[Figure]:
    if args.job == "ear":
        from acuedge_train.ear.evaluation import score_ears

        return score_ears(data_folder(args), model_options(args), args.folds)

    from acuedge_train.fitting import Budget, seed
    from acuedge_train.text.experiments import meridians, public_notes, stages, ten_points
    from acuedge_train.text.recipe import CHECKPOINT, Stages, TextRecipe
    from acuedge_train.text.scores import score_text

    seed()
    if args.job == "text":
        return score_text(acuedge.Advisor(**model_options(args)), args.data, "dev" if args.dev else "test")
    if args.job == "meridians":
        return meridians.compare_meridians(acuedge.Advisor(**model_options(args)), args.plot)
    if args.job == "ten-points":
        return ten_points.compare_ten_points(args.checkpoints / CHECKPOINT)
    if args.job == "public-notes":
        budget = Budget(args.steps or 3_000)
        return public_notes.score_public_notes(data_folder(args), args.checkpoints / CHECKPOINT, budget)
    if not args.stages or not (args.stages / "distilled.safetensors").is_file():
        raise InputError("give --stages, the text-* folder that a finished `acuedge train text` leaves in its --out")
    recipe = TextRecipe(
        messages=60_000, batch=128, student=Budget(args.steps or 500), tagger=Budget(args.steps or 1_500)
    )
    compare = stages.compare_stages if args.job == "stages" else stages.compare_taggers
    return compare(Stages(data_folder(args), args.stages, recipe))

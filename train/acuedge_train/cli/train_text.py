"""The options of `acuedge train text`."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from acuedge.cli.options import positive
from acuedge.errors import InputError
from acuedge_assets import CHECKPOINTS
from acuedge_train.cli.options import sized

# Of --minutes
_FIRST = {"first_teacher": 2, "first_student": 4}
_TAUGHT = {"pretraining": 3, "differentiator": 1, "tagger": 2, "student": 5}


def add_arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument("--messages", type=positive, metavar="N", help="training texts to compose")
    command.add_argument(
        "--start", type=Path, metavar="DIR", help="tune this checkpoint on the labels, with no teacher"
    )
    command.add_argument(
        "--teachers", action="store_true", help="with --start: pretrain it, and teach it with bert-base-chinese too"
    )
    command.add_argument("--narrow", action="store_true", help="with --start: only make it faster and less exact")
    command.add_argument(
        "--sentences", nargs="+", type=Path, default=[], metavar="PATH",
        help="your own files of label<TAB>sentence, or folders of them, to tune the shipped checkpoint to",
    )  # fmt: skip


def run(args: argparse.Namespace) -> None:
    """Pretrain, teach and distil the text model. Without --data, on the project's own labels alone."""
    from acuedge_train.fitting import Budget
    from acuedge_train.text.recipe import CHECKPOINT, Stages, TextRecipe, load_student, save_student
    from acuedge_train.text.sentences import own_accuracy, read_sentences

    own = read_sentences(args.sentences) if args.sentences else []
    if (args.teachers or args.narrow) and (own or not args.start or args.teachers == args.narrow):
        raise InputError("--teachers or --narrow goes with --start, and not with --sentences or the other")
    start = args.start or (CHECKPOINTS if own else None)
    if start and args.narrow:
        stages = Stages(args.data, args.out, sized(TextRecipe(), args, narrowing=1))
        student = stages.narrowed(load_student(start / CHECKPOINT))
    elif start and not args.teachers:
        sizes = TextRecipe(messages=40_000, batch=64, student=Budget(1_200)) if own else TextRecipe()
        stages = Stages(args.data, args.out, sized(sizes, args, student=1))
        lessons = stages.train + [example for example in own if example.split == "train"]
        student = stages.taught(load_student(start / CHECKPOINT), lessons, {3: stages.notes}, rate=1.5e-4)
    else:
        shares = _TAUGHT | ({} if start else _FIRST)
        recipe = sized(TextRecipe(), args, **{name: share / sum(shares.values()) for name, share in shares.items()})
        fixed = {  # the Chinese teachers' batches are their own
            name: replace(getattr(recipe, name), steps=min(getattr(TextRecipe, name).steps, args.steps or sys.maxsize))
            for name in ("differentiator", "tagger")
        }
        student = Stages.under(args.out, args.data, replace(recipe, **fixed), start).distilled()
    save_student(args.out / CHECKPOINT, student)
    if held_out := [example for example in own if example.split != "train"]:
        print(f"Accuracy on {len(held_out)} held-out sentences: {own_accuracy(*student, held_out):.1%}")
    print(f"Wrote {args.out}. Next: acuedge export text --checkpoints {args.out} --out models")

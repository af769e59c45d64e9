"""What the commands that read text share: one text, or a file of them."""

import argparse
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from acuedge.cli.output import complain, print_json, print_paragraphs
from acuedge.errors import InputError
from acuedge.files import lines_of, text_of

Result = TypeVar("Result")


def add_text_arguments(parser: argparse.ArgumentParser, name: str) -> None:
    given = parser.add_mutually_exclusive_group(required=True)
    given.add_argument("text", nargs="*", default=[], metavar="TEXT", help=f"the {name}")
    given.add_argument("--file", metavar="F", help=f"a UTF-8 file with one {name} a line, or - for standard input")


def read_texts(args: argparse.Namespace, name: str, whole: bool = False) -> list[tuple[str, str]]:
    """Each text with its place. Blank lines are skipped."""
    if args.file is None:
        return [("", " ".join(args.text))]
    content = text_of(sys.stdin.buffer.read() if args.file == "-" else Path(args.file).read_bytes(), args.file)
    if not content.strip():
        raise InputError(f"{args.file}: the file holds no {name}")
    lines = [(f"{args.file}:{number}", line) for number, line in enumerate(lines_of(content), 1)]
    return [(args.file, content)] if whole else [(source, line) for source, line in lines if line.strip()]


def answer_each(
    args: argparse.Namespace,
    texts: list[tuple[str, str]],
    answer: Callable[[str], Result],
    paragraphs: Callable[[Result], Iterable[tuple[str, str]]],
) -> int:
    """Returns the exit status."""
    status = 0
    for source, text in texts:
        try:
            result = answer(text)
        except InputError as error:
            complain(error, source, args.json)
            status = 1
            continue
        if args.json:
            print_json(result)
            continue
        if args.file:
            print(f"\n== {text}")
        print_paragraphs(paragraphs(result))
    return status

"""What the commands that read text share: one text, or a file of them."""

import argparse
import io
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path

from acuedge.batches import Result, Tool, in_order
from acuedge.cli.options import jobs
from acuedge.cli.output import as_json, as_text, complain, print_whole, watched
from acuedge.errors import InputError
from acuedge.files import text_of
from acuedge.text.normalise import LONGEST_TEXT

_CHUNK = 2_000  # characters


def add_text_arguments(parser: argparse.ArgumentParser, name: str) -> None:
    given = parser.add_mutually_exclusive_group(required=True)
    given.add_argument("text", nargs="*", default=[], metavar="TEXT", help=f"the {name}")
    given.add_argument("--file", metavar="F", help=f"a UTF-8 file with one {name} a line, or - for standard input")


def read_texts(
    args: argparse.Namespace, name: str, whole: bool = False, trim: bool = False
) -> Iterator[tuple[str, str]]:
    """Each text with its place, as it is read. Blank lines are skipped, and one that is too long is cut just past the
    limit, so that it is refused without being held."""
    if args.file is None:
        yield "", " ".join(args.text)
        return
    given, empty = sys.stdin.buffer if args.file == "-" else Path(args.file).open("rb"), True  # noqa: SIM115
    with io.TextIOWrapper(given, "utf-8-sig", "surrogateescape", newline="" if whole else None) as file:
        parts = iter(partial(file.read if whole else file.readline, LONGEST_TEXT + 1), "")
        for number, line in enumerate(islice(parts, 1) if whole else parts, 1):
            cut = len(line) > LONGEST_TEXT and (whole or not line.endswith("\n"))
            text = line if whole or cut else line.lstrip("\ufeff").strip(None if trim else "\n")
            if cut or text.strip():
                if empty:  # then the whole file is in another encoding
                    _check_encoding(text, args.file)
                empty = False
                yield args.file if whole else f"{args.file}:{number}", text
            while not whole and line and not line.endswith("\n"):
                line = next(parts, "")
    if empty:
        raise InputError(f"{args.file}: the file holds no {name}")


def _check_encoding(text: str, name: str) -> None:
    text_of(text.encode(errors="surrogateescape"), name)


def _chunks(texts: Iterator[tuple[str, str]]) -> Iterator[list[tuple[str, str]]]:
    """Worth handing to a thread, and soon done when Ctrl-C waits for them."""
    chunk, size = [], 0
    for source, text in texts:
        chunk.append((source, text))
        if (size := size + len(text) + 20) > _CHUNK:
            yield chunk
            chunk, size = [], 0
    yield from [chunk] * bool(chunk)


def answer_each(
    args: argparse.Namespace,
    texts: Iterator[tuple[str, str]],
    make: Callable[[], Tool],
    answer: Callable[[Tool, str], Result],
    paragraphs: Callable[[Tool, Result], Iterable[tuple[str, str]]],
) -> int:
    """Returns the exit status."""

    def printed(tool: Tool, source: str, text: str) -> tuple[str, str | InputError]:
        try:
            _check_encoding(text if source else "", "this line")
            result = answer(tool, text)
        except InputError as error:
            return source, error
        heading = f"\n== {text.strip()}\n" * bool(args.file)
        return source, as_json(result) if args.json else heading + as_text(paragraphs(tool, result))

    status = 0
    answers = in_order(make, lambda tool, chunk: [printed(tool, *each) for each in chunk], _chunks(texts), jobs(args))
    for source, outcome in watched(chain.from_iterable(answers), "Texts"):
        if isinstance(outcome, InputError):
            complain(outcome, source, args.json)
            status = 1
        else:
            print_whole(outcome)
    return status

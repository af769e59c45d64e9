"""What commands print: JSON Lines, text for a person, and one line for a fault."""

import json
import signal
import sys
from collections.abc import Iterable
from typing import Any

from acuedge.batches import Item, progress

_INDENT = {"alarm": "!! ", "notice": "! ", "heading": "\n", "item": "  ", "detail": "      ", "note": "\n"}


def as_json(result: object) -> str:
    return json.dumps(result, ensure_ascii=False, default=_fields)


def print_json(result: object) -> None:
    print_whole(as_json(result))


def print_whole(text: str) -> None:
    """Ctrl-C waits for the end of the line, since it would cut short a write to a pipe."""
    if sys.platform == "win32":
        print(text + "\n", end="")
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        print(text + "\n", end="")
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _fields(result: Any) -> dict[str, Any]:
    fields = {name: getattr(result, name) for name in result.__slots__}
    if isinstance(fields.get("points"), dict):  # an ear's points are keyed by id in Python, and a list in JSON
        fields["points"] = list(fields["points"].values())
    return fields


def as_text(paragraphs: Iterable[tuple[str, str]]) -> str:
    return "\n".join(_INDENT[style] + text for style, text in paragraphs).lstrip("\n")


def print_paragraphs(paragraphs: Iterable[tuple[str, str]]) -> None:
    print(as_text(paragraphs))


def watched(items: Iterable[Item], name: str, total: int | None = None) -> Iterable[Item]:
    """With progress, unless the results themselves scroll by."""
    return items if sys.stdout.isatty() else progress(items, name, total)


def print_table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def complain(error: Exception, source: str | None = None, as_json: bool = False) -> None:
    """In JSON, a bad input of a batch keeps its place as a line with `source` and `error`."""
    cause = "there is not enough memory for this input" if isinstance(error, MemoryError) else str(error)
    if isinstance(error, OSError) and error.strerror:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    cause = cause.removeprefix(f"{source}: ")
    if as_json:
        print_json({"source": source, "error": cause})
    print("acuedge:", f"{source}: {cause}" if source else cause, file=sys.stderr)

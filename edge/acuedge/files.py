"""Reading users' text files, and writing output so that a failure leaves no half-written file."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from acuedge.errors import InputError


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """A scratch name beside `path`, with its suffix, that takes its place if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".partial-{os.getpid()}{path.suffix}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes) -> None:
    with staged(path) as scratch:
        scratch.write_bytes(data)


def text_of(data: bytes, name: object) -> str:
    """A user's text file. UTF-16 without its mark decodes as UTF-8 too, and shows only by its zero bytes."""
    with suppress(UnicodeDecodeError):
        if b"\0" not in data:
            return data.decode("utf-8-sig")
    raise InputError(f"{name}: not UTF-8 text; save it as UTF-8")


def lines_of(text: str) -> list[str]:
    """Split as an editor does: `str.splitlines` would also split at form feeds and Unicode's separators."""
    return [line.lstrip("\ufeff") for line in re.split(r"\r\n|\r|\n", text)]

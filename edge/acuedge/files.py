"""Reading users' text files, and writing output so that a failure leaves no half-written file."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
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


def read_bytes(path: Path, most: int) -> bytes:
    """A user's file, which may be a pipe or a device without an end."""
    with path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        data = b"" if size > most else file.read(size or most + 1)
    if max(size, len(data)) > most:
        raise InputError(f"{path}: the file is too large; at most {most // 10**6:,} MB are read")
    return data


def text_of(data: bytes, name: object, encoding: str = "utf-8", remedy: str = "save it as UTF-8") -> str:
    """A user's text file. UTF-16 without its mark decodes as UTF-8 too, and shows only by its zero bytes."""
    try:
        text = data.decode(encoding)
    except LookupError:
        raise InputError(f"{encoding!r} is no encoding; expected one such as utf-8, gb18030, big5 or utf-16") from None
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(f"{name}: not {encoding.upper()} text; {remedy}")
    return text.removeprefix("\ufeff")


def lines_of(text: str) -> list[str]:
    """Split as an editor does: `str.splitlines` would also split at form feeds and Unicode's separators."""
    return [line.lstrip("\ufeff") for line in re.split(r"\r\n|\r|\n", text)]

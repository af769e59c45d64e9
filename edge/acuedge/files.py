"""Reading users' text files, and writing output so that a failure leaves no half-written file."""

import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path

from acuedge.errors import InputError

_PART = 10**6  # bytes


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """A scratch name beside `path`, with its suffix, that takes its place if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".partial-{os.getpid()}-{threading.get_ident()}{path.suffix}")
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
        size, parts = os.fstat(file.fileno()).st_size, list[bytes]()
        if size <= most:
            parts = list(islice(iter(partial(file.read, size or _PART), b""), most // (size or _PART) + 1))
    if max(size, sum(map(len, parts))) > most:
        raise InputError(f"{path}: the file is too large; at most {most // 10**6:,} MB are read")
    return b"".join(parts)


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

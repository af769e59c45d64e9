"""CSV that a spreadsheet opens as UTF-8, and in which nobody's text becomes a formula."""

import csv
import io
from collections.abc import Iterable

_ACTIVE = tuple("=+-@＝＋－＠")


def guarded(text: str) -> str:
    return "'" + text if _needs_guard(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _needs_guard(cell[1:]) else cell


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    writer = csv.writer(text := io.StringIO())
    writer.writerows([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _needs_guard(text: str) -> bool:
    return text.lstrip("'").lstrip().startswith(_ACTIVE)

"""CSV, TSV, Excel and JSON Lines as rows of text under their header."""

import csv
import io
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from acuedge.errors import InputError
from acuedge.files import lines_of, read_bytes, text_of
from acuedge.spreadsheets import unguarded

LARGEST_TABLE = 2 * 10**9  # bytes
_SEPARATORS = ",\t;|，"
_TOP = 50  # rows in which the header must stand
_SPARE = 64  # empty cells that a row may have past its header's last
_WORKBOOKS = (b"PK\3\4", b"\xd0\xcf\x11\xe0")
_NAME_KEYS = ("name", "herb", "drug", "point", "code", "symptom", "text", "名称", "药名", "药物", "穴位", "症状")
Judge = Callable[[Sequence[str]], int]  # how many of a row's cells are known headers


@dataclass(frozen=True)
class Sheet:
    name: str  # for messages
    header: list[str]
    rows: list[tuple[int, Sequence[str]]]  # each with its number in the file; none is empty
    above: int = 0  # the most cells that a row above the header fills
    listed: frozenset[int] = frozenset()  # columns of JSON lists, whose items have a line each


def read_sheets(path: Path, judge: Judge, encoding: str, remedy: str) -> list[Sheet]:
    """Told by content, not by name. `remedy` ends the message for text in another encoding."""
    data = read_bytes(path, LARGEST_TABLE)
    if data.startswith(_WORKBOOKS):
        sheets = _workbook(data, path, judge)
    elif (text := text_of(data, path, encoding, remedy)).lstrip().startswith(("{", "[{", "[\n", "[\r", "[ ")):
        sheets = [_json(text, path)]
    else:
        sheets = [_separated(text, path, judge)] if text.strip() else []
    if not sheets:
        raise InputError(f"{path}: the table is empty")
    return sheets


def _workbook(data: bytes, path: Path, judge: Judge) -> list[Sheet]:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        grids = {name: _grid(book.get_sheet_by_name(name, load_merged_cells=True)) for name in shown}
    except CalamineError as error:
        raise InputError(f"{path}: the workbook is damaged, or has a password ({error})") from None
    sheets = []
    for name, grid in grids.items():
        if rows := _rows(grid, 1):
            at = max(range(min(len(rows), _TOP)), key=lambda at: _likeness(rows[at][1], judge))
            at -= bool(at and _joined(rows[at - 1][1], rows[at][1], judge))
            sheets.append(_headed(f"{path}, sheet {name}", [row for _, row in rows[: at + 1]], rows[at + 1 :], judge))
    return sheets


def _grid(sheet: CalamineSheet) -> list[list[str]]:
    """A cell that is merged downwards, as a patient's often is, holds for each of its rows."""
    grid = [list(map(_cell, row)) for row in sheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in grid[top : bottom + 1]:
            row[left : left + 1] = grid[top][left : left + 1]
    return grid


def _separated(text: str, path: Path, judge: Judge) -> Sheet:
    """The separator and the header are those that give the most known headers."""
    text, tops = text.replace("\r\n", "\n").replace("\r", "\n"), []
    for separator in _SEPARATORS:
        reader = csv.reader(io.StringIO(text[:200_000]), delimiter=separator, skipinitialspace=True)
        with suppress(csv.Error):
            for row in islice(reader, _TOP):
                tops.append((row, separator, reader.line_num))
    header, separator, line = max(tops, key=lambda top: _likeness(top[0], judge), default=([], ",", 0))
    header, width = [cell.strip() for cell in header], len(header)
    if not judge(header):
        return Sheet(str(path), header, [])
    body = "".join(text.split("\n", line)[line:])
    try:
        frame = pd.read_csv(
            io.StringIO(separator * (width + _SPARE) + "\n" + body), sep=separator,
            header=None, dtype=str, na_filter=False, skip_blank_lines=False, skipinitialspace=True, engine="python",
        ).fillna("")  # fmt: skip
    except (ValueError, csv.Error) as error:
        raise InputError(f"{path}: a cell opens a quotation mark and does not end by closing it ({error})") from None
    if width == 1:  # then a separator is part of the text
        frame[0] = [separator.join(row).rstrip(separator) for row in frame.to_numpy().tolist()]
    elif (spare := (frame.iloc[:, width:] != "").any(axis=1)).any():
        raise InputError(
            f"{path}: row {line + spare.argmax()} has more cells than the header's {width}; "
            f"a cell that holds {separator!r} must be in quotation marks"
        )
    above = [row for row, each, number in tops if each == separator and number < line]
    return _headed(str(path), [*above, header], _rows(frame.iloc[:, :width].to_numpy(object).tolist(), line), judge)


def _headed(name: str, top: Sequence[Sequence[str]], rows: list[tuple[int, Sequence[str]]], judge: Judge) -> Sheet:
    """The last of `top` is the header, or its upper half."""
    joined = _joined(top[-1], rows[0][1], judge) if rows else []
    above = max((sum(map(bool, row)) for row in top[:-1]), default=0)
    return Sheet(name, joined or list(top[-1]), rows[bool(joined) :], above)


def _joined(upper: Sequence[str], lower: Sequence[str], judge: Judge) -> list[str]:
    """A header in two rows, such as 诊断 over 中医 and 西医; or nothing, if these are not one."""
    header, group = [], ""
    for top, under in zip(upper, lower, strict=True):
        group = top or group
        ways = [top] if under in ("", top) else [way for way in (under + group, under, group + under) if judge([way])]
        if not ways:
            return []
        header.append(ways[0])
    return header if judge(header) > max(judge(upper), judge(lower)) else []


def _likeness(row: Sequence[str], judge: Judge) -> tuple[int, int]:
    known = judge(row)
    return known, 0 if known else sum(bool(cell.strip()) for cell in row)


def _rows(grid: list[list[str]], first: int) -> list[tuple[int, Sequence[str]]]:
    rows = (tuple([unguarded(cell.strip()) for cell in row]) for row in grid)
    return [(number, row) for number, row in enumerate(rows, first) if any(row)]


def _json(text: str, path: Path) -> Sheet:
    """One object a line, or one array of objects."""
    whole = text.lstrip().startswith("[")
    columns: dict[str, int] = {}
    rows, listed, prose = [], set[int](), set[int]()
    for number, line in enumerate([text] if whole else lines_of(text), 1):
        try:
            parsed = json.loads(line) if line.strip() else {}
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}: line {number} is not JSON ({error}); expected one object a line") from None
        for place, record in enumerate(parsed if whole else [parsed], number):
            if not isinstance(record, dict):
                raise InputError(f"{path}: record {place} is not a JSON object")
            cells = {columns.setdefault(key, len(columns)): _cell(value) for key, value in record.items()}
            listed.update(columns[key] for key, value in record.items() if isinstance(value, list | dict))
            prose.update(columns[key] for key, value in record.items() if value and isinstance(value, str))
            if any(cells.values()):
                rows.append((place, [cells.get(column, "") for column in range(len(columns))]))
    padded: list[tuple[int, Sequence[str]]] = [(at, row + [""] * (len(columns) - len(row))) for at, row in rows]
    return Sheet(str(path), list(columns), padded, listed=frozenset(listed - prose))


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(map(_cell, value)).strip()
    if isinstance(value, dict):  # {"name": "杏仁", "dose": "10g"}, or {"杏仁": 10}
        named = [value[key] for key in value if key.lower() in _NAME_KEYS]
        return _cell(named[0]) if named else "\n".join(key for key in value if value[key] not in (False, None))
    if isinstance(value, float):
        return "" if value != value else str(value).removesuffix(".0")
    return "" if value is None else str(value).strip()

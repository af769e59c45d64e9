"""The three files that a practitioner may edit. An edit is a row that differs from what the last build wrote."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from acuedge.errors import InputError
from acuedge.spreadsheets import csv_bytes
from acuedge.text.normalise import normalise
from acuedge_archive.features.rules import KIND_OF_FIELD
from acuedge_archive.kinds import BACKGROUND, KINDS, UNSURE

_NUMBER = re.compile(r"\d+(?:\.\d+)?")
Cells = tuple[str, ...]
Rows = dict[Cells, Cells]  # values by key


@dataclass(frozen=True)
class Form:
    file: str
    keys: Cells
    values: Cells
    figures: Cells  # written afresh by each build
    deleted: Mapping[str, str]  # the values that a row gets by being deleted

    def written(self, rows: Rows, figures: Mapping[Cells, Sequence[object]], edited: Rows) -> bytes:
        lines = ([*key, *values, *figures[key], "yes" * (key in edited)] for key, values in rows.items())
        return csv_bytes([[*self.keys, *self.values, *self.figures, "edited"], *lines])

    def edits(self, path: Path, stored: list[list[Any]]) -> Rows:
        """With those of earlier builds, which are marked. `stored` has each row as written, up to its first figure.
        Without the file there are none."""
        if not path.exists():
            return {}
        split, edits, present, stale = len(self.keys), Rows(), set(), False
        written = {_comparable(row[:split]): (tuple(row[:split]), tuple(row[split:-1]), row[-1]) for row in stored}
        for number, (*cells, marked, figure) in self._read(path):
            key, values = tuple(cells[:split]), tuple(cells[split:])
            if _comparable(key) not in written and "term" in self.keys:
                key = (key[0].lower() or "symptoms", normalise(key[1]).strip())
            key, before, count = written.get(_comparable(key), (key, (), figure))
            present.add(key)
            stale |= figure.isdecimal() and figure != str(count)  # an older copy lacks rows that nobody deleted
            if marked or _comparable(values) != _comparable(before):
                self._check(key + values, f"{path}: row {number}")
                if edits.setdefault(key, values) != values:
                    raise InputError(f"{path}: row {number} and an earlier one say different things of {key[-1]!r}")
        for key, before, _ in () if stale else written.values():
            if key not in present:
                edits[key] = tuple(self.deleted.get(*pair) for pair in zip(self.values, before, strict=True))
        return edits

    def _read(self, path: Path) -> Iterator[tuple[int, list[str]]]:
        from acuedge_archive.records.tables import read_sheets

        wanted = [*self.keys, *self.values, "edited", self.figures[0]]
        sheet = read_sheets(
            path, lambda row: sum(each.lower() in wanted for each in row), "utf-8", "save it as CSV UTF-8"
        )[0]
        header = [name.lower() for name in sheet.header]
        if sheet.above > 2 or not set(wanted) <= set(header):
            raise InputError(f"{path}: the header must stand above the rows, with {', '.join(wanted)}; put it back")
        for column, name in enumerate(header):
            if name not in (*wanted, *self.figures) and any(row[column] for _, row in sheet.rows):
                raise InputError(f"{path}: a build would lose the added column {name!r}; move it to another file")
        columns = [header.index(name) for name in wanted]
        return ((number, [row[column] for column in columns]) for number, row in sheet.rows)

    def _check(self, cells: Cells, place: str) -> None:
        for name, cell in zip(self.keys + self.values, cells, strict=True):
            allowed = _ALLOWED.get((self.file, name)) or _ALLOWED.get(("", name))
            if allowed and cell.lower() not in allowed:
                raise InputError(f"{place}: {cell!r} is no {name}; expected one of {', '.join(allowed)}")
            if not cell and name != "features":
                raise InputError(f"{place}: the {name} is empty")
            if name == "name" and ";" in cell:
                raise InputError(f"{place}: a name cannot hold a semicolon")


def _comparable(cells: Sequence[str]) -> tuple[object, ...]:
    """A spreadsheet saves 250.00 as 250."""
    return tuple([float(cell) if _NUMBER.fullmatch(cell) else cell for cell in cells])


CODEBOOK = Form("codebook.csv", ("code",), ("kind", "name", "use"), ("records",), {"use": "no"})
DICTIONARY = Form("dictionary.csv", ("field", "term"), ("kind",), ("count", "score"), {"kind": BACKGROUND})
MAP = Form("map.csv", ("field", "term"), ("features",), ("count",), {"features": ""})
FORMS = CODEBOOK, DICTIONARY, MAP
_ALLOWED = {
    ("", "field"): tuple(KIND_OF_FIELD),
    ("", "use"): ("yes", "no"),
    (CODEBOOK.file, "kind"): KINDS,
    (DICTIONARY.file, "kind"): (*KINDS, BACKGROUND, UNSURE),
}

"""The three files that a practitioner may edit. An edit is a row that differs from what the last build wrote."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from acuedge.errors import InputError
from acuedge.spreadsheets import csv_bytes
from acuedge.text.normalise import normalise
from acuedge_archive.features.rules import KIND_OF_FIELD
from acuedge_archive.kinds import BACKGROUND, KINDS, UNSURE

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

    def edits(self, path: Path, written: Rows) -> Rows:
        """With those of earlier builds, which are marked. Without the file there are none."""
        if not path.exists():
            return {}
        from acuedge_archive.records.tables import read_sheets

        wanted = [*self.keys, *self.values, "edited"]
        sheet = read_sheets(path, lambda row: len({*row} & {*wanted}), "utf-8", "save it as CSV UTF-8")[0]
        if missing := [name for name in wanted if name not in sheet.header]:
            raise InputError(
                f"{path}: the column {missing[0]!r} is gone; put it back, or delete the file to start afresh"
            )
        columns = [sheet.header.index(name) for name in wanted]
        edits: Rows = {}
        present = set()
        for number, row in sheet.rows:
            *cells, marked = (row[column] for column in columns)
            key, values = tuple(cells[: len(self.keys)]), tuple(cells[len(self.keys) :])
            if key not in written and "term" in self.keys:
                key = (key[0].lower() or "symptoms", normalise(key[1]).strip())
            present.add(key)
            if marked or values != written.get(key):
                self._check(key + values, f"{path}: row {number}")
                if edits.setdefault(key, values) != values:
                    raise InputError(f"{path}: row {number} and an earlier one say different things of {key[-1]!r}")
        for key in written.keys() - present:
            edits[key] = tuple(self.deleted.get(*pair) for pair in zip(self.values, written[key], strict=True))
        return edits

    def _check(self, cells: Cells, place: str) -> None:
        for name, cell in zip(self.keys + self.values, cells, strict=True):
            allowed = _ALLOWED.get((self.file, name)) or _ALLOWED.get(("", name))
            if allowed and cell.lower() not in allowed:
                raise InputError(f"{place}: {cell!r} is no {name}; expected one of {', '.join(allowed)}")
            if not cell and name != "features":
                raise InputError(f"{place}: the {name} is empty")
            if name == "name" and ";" in cell:
                raise InputError(f"{place}: a name cannot hold a semicolon")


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

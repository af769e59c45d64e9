"""Which column holds which field. The known headers are data: assets/acuedge_assets/archive/fields.tsv."""

import re
from collections.abc import Mapping, Sequence

from acuedge.errors import InputError
from acuedge.tables import read_table
from acuedge.text.normalise import normalise
from acuedge_assets import ARCHIVE

_HEADERS = {row["field"]: [row["field"], *row["headers"].split(";")] for row in read_table(ARCHIVE / "fields.tsv")}
FIELDS = tuple(_HEADERS)
PRIVATE = ("patient_id", "name", "contact", "staff")
CLINICAL = FIELDS[FIELDS.index("disease") :]
IGNORE = "ignore"


def key_of(header: str) -> str:
    return re.sub(r"[\W_]", "", normalise(header))


def _stem(header: str) -> str:
    return re.sub(r"s?\d*$", "", key_of(header))


_KNOWN = {_stem(header): (field, rank) for field, headers in _HEADERS.items() for rank, header in enumerate(headers)}


def _known(header: str) -> tuple[str, int] | None:
    """Also with a unit or a number, or in two languages: 年龄(岁), 药1, 症状 Symptoms."""
    plain = normalise(header)
    ways = plain, re.sub(r"\(.*?\)", "", plain), re.sub("[ -~]", "", plain), re.sub("[^ -~]", "", plain)
    whole, bare, chinese, english = (_KNOWN.get(_stem(way)) for way in ways)
    return whole or bare or (chinese if chinese and english and chinese[0] == english[0] else None)


class Headers:
    def __init__(self, chosen: Mapping[str, str]) -> None:
        """`chosen` gives a field, or `ignore`, for a header."""
        for field in set(chosen.values()) - {*FIELDS, IGNORE}:
            raise InputError(f"{field!r} is no field; expected one of {', '.join(FIELDS)} or {IGNORE}")
        self._chosen = {key_of(header): (field, -1) for header, field in chosen.items()}

    def fields(self, row: Sequence[str]) -> dict[str, list[int]]:
        """For each field that the row names, its columns, the likeliest first."""
        named = [(self._chosen.get(key_of(cell)) or _known(cell), at) for at, cell in enumerate(row) if len(cell) < 80]
        found: dict[str, list[int]] = {}
        for (field, _), column in sorted((known, at) for known, at in named if known and known[0] != IGNORE):
            found.setdefault(field, []).append(column)
        return found

    def count(self, row: Sequence[str]) -> int:
        return sum(map(len, self.fields(row).values()))

"""What the books list each body point for."""

import re
from dataclasses import dataclass

from acuedge.atlas.entries import Words
from acuedge.text.normalise import normalise
from acuedge_assets import ATLAS

PRESCRIPTIONS = {"zh": "acuedge 常用处方表", "en": "acuedge table of usual prescriptions"}


@dataclass(frozen=True, slots=True)
class Indication:
    term: Words
    books: tuple[str, ...]  # every one that lists the point for it, the best known first
    condition: str  # the main one that it is a way of saying, if any


class Indications:
    """The table is long, so a point's rows are parsed when that point is first asked for."""

    def __init__(self) -> None:
        self._table = (ATLAS / "indications.tsv").read_bytes()
        self._keyed: dict[str, dict[str, Indication]] = {}

    def listed_for(self, point: str) -> list[Indication]:
        """The best attested first. A point's rows stand together."""
        rows = re.compile(rb"(?:\n%s\t.*)*" % re.escape(point.encode()))
        found = rows.match(self._table, max(self._table.find(f"\n{point}\t".encode()), 0))
        return (
            [
                Indication({"zh": zh, "en": en}, tuple(books.split()), condition)
                for _, zh, en, condition, books, _ in (row.split("\t") for row in found[0].decode().split("\n")[1:])
            ]
            if found
            else []
        )

    def of(self, point: str) -> dict[str, Indication]:
        """A point's indications by normalised term, and its best attested one by each condition's id."""
        if point not in self._keyed:
            found: dict[str, Indication] = {}
            for each in self.listed_for(point):
                for key in (*map(normalise, each.term.values()), each.condition):
                    found.setdefault(key, each)
            self._keyed[point] = found
        return self._keyed[point]

"""What the books list each body point for."""

from dataclasses import dataclass
from functools import cache

from acuedge.atlas.entries import Words
from acuedge_assets import ATLAS

PRESCRIPTIONS = {"zh": "acuedge 常用处方表", "en": "acuedge table of usual prescriptions"}


@dataclass(frozen=True, slots=True)
class Indication:
    term: Words
    books: tuple[str, ...]  # every one that lists the point for it, the best known first
    condition: str  # the main one that it is a way of saying, if any


class Indications:
    """The table is long, so it stays as bytes, and a point's rows are parsed when they are asked for."""

    def __init__(self) -> None:
        self._table = _table()

    def rows_of(self, point: str) -> list[list[str]]:
        """Its id, the term in Chinese and in English, the condition, and the books; the best attested first."""
        start = f"\n{point}\t".encode()
        first = last = self._table.find(start)
        while self._table.startswith(start, last):  # a point's rows stand together
            last = self._table.index(b"\n", last + 1)
        return [row.split("\t") for row in self._table[first:last].decode().split("\n")[1:]]

    def listed_for(self, point: str) -> list[Indication]:
        return [
            Indication({"zh": zh, "en": en}, tuple(books.split()), condition)
            for _, zh, en, condition, books, _ in self.rows_of(point)
        ]


@cache
def _table() -> bytes:
    return (ATLAS / "indications.tsv").read_bytes()

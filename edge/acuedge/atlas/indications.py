"""What the books list each body point for."""

from collections import defaultdict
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
        self._rows: dict[str, list[str]] = defaultdict(list)
        for row in (ATLAS / "indications.tsv").read_text(encoding="utf-8").splitlines()[1:]:
            self._rows[row[: row.index("\t")]].append(row)
        self._keyed: dict[str, dict[str, Indication]] = {}

    def listed_for(self, point: str) -> list[Indication]:
        """The best attested first."""
        return [
            Indication({"zh": zh, "en": en}, tuple(books.split()), condition)
            for _, zh, en, condition, books, _ in (row.split("\t") for row in self._rows.get(point, []))
        ]

    def of(self, point: str) -> dict[str, Indication]:
        """A point's indications by normalised term, and its best attested one by each condition's id."""
        if point not in self._keyed:
            found: dict[str, Indication] = {}
            for each in self.listed_for(point):
                for key in (*map(normalise, each.term.values()), each.condition):
                    found.setdefault(key, each)
            self._keyed[point] = found
        return self._keyed[point]

"""The standard terms, which are data: assets/acuedge_assets/language/terms.tsv."""

import re
from collections import defaultdict
from functools import cache

from acuedge.tables import read_table
from acuedge.text.durations import duration_term
from acuedge.text.results import Term
from acuedge_assets import LANGUAGE

_NO_QUALITY = "大小|胖瘦|中焦|干净|脉动|微(?=[浮沉迟数滑涩弦紧缓洪])|a little|per minute"  # they only look like one
_DENIAL = r"(?:[不无未欠]|没有?)(?:[甚见太]|明显)?|\b(?:not?|without) (?:very |obvious |any )?"


class Terms:
    def __init__(self) -> None:
        self.rows = {row["id"]: row for row in read_table(LANGUAGE / "terms.tsv")}
        self.symptoms = [row for row in self.rows.values() if row["type"] == "symptom"]
        self._spellings: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for row in self.rows.values():
            for spelling in spellings_of(row):
                self._spellings[row["type"]][spelling].append(row["id"])
        self._qualities = cache(lambda kind: _any_of(list(self._spellings[kind])))

    def of(self, kind: str, text: str, guess: str, language: str) -> tuple[Term, ...]:
        """For a normalised finding. A symptom has one term, which is the model's `guess` unless the table spells it.
        A tongue or a pulse has one for each quality that it affirms."""
        if kind == "duration":
            return duration_term(text, language)
        spellings = self._spellings[kind]
        if kind == "symptom":
            ids = spellings.get(text, [guess])[:1]
        else:
            ids = [name for match in self._qualities(kind).finditer(text) if match[1] for name in spellings[match[1]]]
        return tuple([Term(name, self.rows[name][language]) for name in dict.fromkeys(ids) if name in self.rows])


def spellings_of(row: dict[str, str]) -> list[str]:
    return [row["zh"], row["en"], *filter(None, row["also"].split(";"))]


def _any_of(spellings: list[str]) -> re.Pattern[str]:
    """The longest spelling in group 1, or else words to pass over, such as a denial with all that it denies."""
    either = "|".join(
        rf"\b{re.escape(spelling)}\b" if spelling.isascii() else re.escape(spelling)
        for spelling in sorted(spellings, key=len, reverse=True)
    )
    return re.compile(rf"{_NO_QUALITY}|({either})|(?:{_DENIAL})(?:(?:{either})(?:[及和或]| n?or )?)+")


standard_terms = cache(Terms)

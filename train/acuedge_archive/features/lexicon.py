"""The standard names of herbs, diseases and the rest, which are data: assets/acuedge_assets/archive/."""

import re
from collections import defaultdict
from collections.abc import Collection, Container
from functools import cache

from acuedge.tables import read_table
from acuedge.text.normalise import normalise
from acuedge.text.terms import spellings_of, standard_terms
from acuedge_assets import ARCHIVE

_LONGEST = 40  # characters in a spelling


class Lexicon:
    def __init__(self) -> None:
        self._names: dict[str, dict[str, list[dict[str, str]]]] = defaultdict(dict)
        rows = [{"kind": "herb", **row} for row in read_table(ARCHIVE / "herbs.tsv")] + read_table(
            ARCHIVE / "words.tsv"
        )
        for row in rows:
            spellings = [row["name"], *filter(None, row["also"].split(";"))]
            latin = [each for each in spellings if each.isascii()] or [row["name"]]
            english = latin[0] if row["kind"] == "herb" else max(latin, key=len)  # a herb's pinyin; no abbreviation
            spellings += [each.replace(" ", "") for each in latin if row["kind"] == "herb"]
            self._add(row["kind"], spellings, {"zh": row["name"], "en": english})
        for row in standard_terms().symptoms:
            self._add("symptom", [each for each in spellings_of(row) if each not in self._names["symptom"]], row)
        self.ordinary = {spelling for names in self._names.values() for spelling in names}
        self.ordinary |= {word for spelling in self._names["symptom"] for word in spelling.split()}
        self.ordinary |= {spelling for row in standard_terms().rows.values() for spelling in spellings_of(row)}

    def _add(self, kind: str, spellings: list[str], names: dict[str, str]) -> None:
        for spelling in dict.fromkeys(map(normalise, spellings)):
            self._names[kind].setdefault(spelling, []).append(names)

    def spellings(self, kind: str) -> Collection[str]:
        return self._names[kind].keys()

    def features(self, kind: str, spelling: str, language: str) -> list[str]:
        """A spelling such as 肝肾亏虚 stands for several."""
        return [f"{kind}:{names[language]}" for names in self._names[kind].get(spelling, ())]

    def within(self, kind: str, text: str) -> list[tuple[int, int]]:
        return occurrences(self._names[kind], text)


def occurrences(spellings: Container[str], text: str) -> list[tuple[int, int]]:
    """From the left, the longest first. One character is too little, and a Latin word counts only whole."""
    found, start = [], 0
    inner = {match.end() for match in re.finditer("[a-z](?=[a-z])", text)}
    while start < len(text) - 1:
        ends = range(min(len(text), start + _LONGEST), start + 1, -1) if start not in inner else ()
        end = next((end for end in ends if text[start:end] in spellings and end not in inner), 0)
        if end:
            found.append((start, end))
        start = end or start + 1
    return found


lexicon = cache(Lexicon)

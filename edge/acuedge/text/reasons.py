"""Why a point is on the list: what the books and the atlas's prescriptions give it for."""

import re
from dataclasses import dataclass
from functools import cache

from acuedge.atlas import Atlas, Condition, Pattern
from acuedge.atlas.index import grams
from acuedge.atlas.indications import PRESCRIPTIONS
from acuedge.text.normalise import normalise
from acuedge.text.results import Evidence

_CLAUSES = re.compile(r"[^,.;:!?。、「」\n]+")


@dataclass(frozen=True, slots=True)
class Grounds:
    """What one answer rests on."""

    text: str
    language: str
    keys: list[str]  # clauses and conditions to look for among a point's indications
    prescribed: list[dict[str, Evidence]]  # by point


class Reasons:
    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas
        self._prescribed, self._listed, self._wordings = cache(self._prescribe), cache(self._list), cache(self._word)

    def grounds(self, text: str, language: str, conditions: list[Condition], patterns: list[Pattern]) -> Grounds:
        keys = [clause.strip() for clause in _CLAUSES.findall(text)] + [condition.id for condition in conditions]
        prescribed = [self._prescribed(condition.id, "", language) for condition in conditions]
        for pattern in patterns:
            prescribed += [
                self._prescribed(c.id, pattern.id, language) for c in conditions if pattern.id in c.by_pattern
            ]
            prescribed.append(self._prescribed("", pattern.id, language))
        return Grounds(text, language, keys, prescribed)

    def of(self, point: str, grounds: Grounds) -> tuple[Evidence, ...]:
        """Where nothing names the complaint, the point's indication that is nearest to it in wording."""
        listed = self._listed(point, grounds.language)
        found = {listed[key].indication: listed[key] for key in grounds.keys if key in listed}
        because = (*found.values(), *[each[point] for each in grounds.prescribed if point in each])
        if because or not (wordings := self._wordings(point, grounds.language)):
            return because
        wanted = set(grams(grounds.text))
        return (max(wordings, key=lambda wording: len(wanted & wording[0]) ** 2 / (len(wording[0]) + 1))[1],)

    def _list(self, point: str, language: str) -> dict[str, Evidence]:
        listed = self._atlas.books.of(point)
        return {key: Evidence(each.term[language], each.books[0]) for key, each in listed.items() if key}

    def _word(self, point: str, language: str) -> list[tuple[frozenset[str], Evidence]]:
        listed = self._atlas.indications(point, language)
        return [(frozenset(grams(normalise(term))), Evidence(term, source)) for term, source in listed]

    def _prescribe(self, condition_id: str, pattern_id: str, language: str) -> dict[str, Evidence]:
        """For a condition, a pattern, or a condition in a pattern."""
        condition, pattern = self._atlas.conditions.get(condition_id), self._atlas.patterns.get(pattern_id)
        lists: list[tuple[tuple[str, ...], list[Condition | Pattern]]] = []
        if condition:
            usual = [(name, points) for name, points in condition.by_pattern.items() if pattern_id in ("", name)]
            lists += [(points, [condition, self._atlas.patterns[name]]) for name, points in reversed(usual)]
        if condition and not pattern:
            lists.append((condition.main + condition.more + condition.ear + condition.ear_more, [condition]))
        if pattern and not condition:
            lists.append((pattern.points + pattern.ear, [pattern]))
        return {
            point: Evidence(" · ".join(each.name[language] for each in named), PRESCRIPTIONS[language])
            for points, named in lists
            for point in points
        }

"""Why a point is on the list: what the books and the atlas's prescriptions give it for."""

import re
from dataclasses import dataclass
from functools import cache
from sys import intern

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


# The books repeat each other, so all points and all advisors share one copy of each piece of evidence.
_atlas, _evidence = cache(Atlas), cache(Evidence)


@cache
def _listed(point: str, language: str) -> dict[str, Evidence]:
    """A point's indications by normalised term, and its best attested one by each condition's id."""
    listed: dict[str, Evidence] = {}
    for _, zh, en, condition, books, _ in _atlas().books.rows_of(point):
        term = zh if language == "zh" else en
        for key in filter(None, (normalise(zh), normalise(en), condition)):
            listed.setdefault(intern(key), _evidence(intern(term), intern(books.split()[0])))
    return listed


@cache
def _wordings(point: str, language: str) -> tuple[list[tuple[str, ...]], list[Evidence]] | None:
    listed = [_evidence(intern(term), intern(source)) for term, source in _atlas().indications(point, language)]
    return ([_grams(each.indication) for each in listed], listed) if listed else None


@cache
def _grams(term: str) -> tuple[str, ...]:
    return tuple({*map(intern, grams(normalise(term)))})


class Reasons:
    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas
        self._prescribed = cache(self._prescribe)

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
        listed = _listed(point, grounds.language)
        because = [*{listed[key].indication: listed[key] for key in grounds.keys if key in listed}.values()]
        because += [each[point] for each in grounds.prescribed if point in each]
        if because or not (wordings := _wordings(point, grounds.language)):
            return tuple(because)
        shared = set(grams(grounds.text)).intersection
        likeness = [len(shared(each)) ** 2 / (len(each) + 1) for each in wordings[0]]
        return (wordings[1][likeness.index(max(likeness))],)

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

"""From the model's conditions, patterns and point scores to ranked points."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from acuedge.arrays import Array
from acuedge.atlas import Atlas, Condition, Point
from acuedge.atlas.index import PointIndex
from acuedge.errors import BundleError
from acuedge.text.encoder import Scores, above
from acuedge.text.normalise import normalise
from acuedge.text.reasons import Grounds, Reasons
from acuedge.text.results import Finding, RankedPoint
from acuedge.text.terms import standard_terms

FITS = 0.25  # the probability above which a condition fits a complaint
_MAIN, _MORE, _IN_SOME_PATTERN = 1.0, 0.4, 0.3  # a list's first point, by the kind of list


@dataclass(frozen=True, slots=True)
class Weights:
    """A bundle carries these for ports."""

    step: float = 0.06  # the fall from each point of a list to the next
    in_the_pattern: float = 2.5
    for_the_pattern: float = 0.5
    model: float = 0.12  # its guess at the books
    model_in_doubt: float = 0.4  # what that gains if no condition fits
    words: float = 0.06  # BM25
    words_in_doubt: float = 0.8
    words_if_bookish: float = 0.6
    bookish: float = 0.8  # the share of its grams that the books use, from which a text is in their words
    found: float = 0.3  # the condition of any finding
    chief: float = 1.5  # that of the first finding, among `many`
    many: int = 4
    faint: float = 0.005  # a condition less likely than this is not worth adding
    likely: float = 0.3  # of the likeliest condition's probability
    pattern: float = 0.15  # the probability from which a pattern counts


WEIGHTS = Weights()


@dataclass(frozen=True, slots=True)
class Request:
    text: str  # normalised, without what is denied
    conditions: Array  # from `Ranking.conditions`
    language: str
    audience: str
    top: int
    least: float  # score
    barred: set[str]  # cautions that rule a point out


def _most(scores: Array) -> float:
    """Several times as fast as `max` on so short an array."""
    return float(scores.item(scores.argmax()))


class Ranking:
    def __init__(self, atlas: Atlas, labels: dict[str, list[str]]) -> None:
        named = {*labels["conditions"], *labels["points"], *labels.get("patterns", ())}
        if unknown := named - atlas.conditions.keys() - atlas.points.keys() - atlas.patterns.keys():
            raise BundleError(f"the text model names {min(unknown)}, which this release's atlas lacks")
        self._atlas, self._reasons, self._index = atlas, Reasons(atlas), PointIndex.shipped()
        self._cautions = cache(lambda point, *reader: atlas.cautions_for(atlas.points[point], *reader))
        self._conditions = [atlas.conditions[name] for name in labels["conditions"]]
        self._patterns = [atlas.patterns[name] for name in labels.get("patterns", ())]
        self.points = [*map(atlas.points.__getitem__, labels["points"]), *atlas.ear_points.values()]
        self._column = {point.id: index for index, point in enumerate(self.points)}
        self._body = len(labels["points"])
        self._indexed = np.array([self._index.points.index(point) for point in labels["points"]])
        self.usual = np.stack([self._prescription(condition) for condition in self._conditions])
        self.names = {normalise(name) for condition in self._conditions for name in condition.name.values()}
        rows = {name: row for row, name in enumerate(labels["conditions"])}
        self._row_of_term = {
            name: rows[term["condition"]] for name, term in standard_terms().rows.items() if term["condition"] in rows
        }

    def rank(self, scores: Scores, request: Request) -> tuple[tuple[RankedPoint, ...], tuple[RankedPoint, ...]]:
        """Body points, then ear points. A patient gets none on a mere guess."""
        conditions, (matches, bookish) = request.conditions, self._index.search(request.text)
        surest = _most(conditions)
        likely = above(conditions, self._conditions, max(WEIGHTS.likely * min(surest, 1), 0.05))[:8]
        patterns = above(scores["patterns"], self._patterns, WEIGHTS.pattern)[:3] if self._patterns else []
        if (
            request.audience == "patient"
            and surest <= FITS
            and bookish < WEIGHTS.bookish
            and not (patterns and patterns[0][1] > FITS)
        ):
            return (), ()
        rows = (conditions > WEIGHTS.faint).nonzero()[0]
        total = conditions[rows] @ self.usual[rows]
        for pattern, chance in patterns:
            self._add(total, pattern.points, WEIGHTS.for_the_pattern * chance)
            self._add(total, pattern.ear, WEIGHTS.for_the_pattern * chance)
            for condition, weight in likely:
                self._add(total, condition.by_pattern.get(pattern.id, ()), WEIGHTS.in_the_pattern * chance * weight)
        body, ear = total[: self._body], total[self._body :]
        body /= max(_most(body), 1)
        doubt = (1 - min(surest, 1)) * (bookish if request.audience == "patient" else 1)
        named = patterns or request.text.strip(" .!?。") in self.names  # then the usual prescription is the answer
        words = WEIGHTS.words + WEIGHTS.words_in_doubt * doubt + (0 if named else WEIGHTS.words_if_bookish * bookish**3)
        body += matches[self._indexed] * (words / (_most(matches) + 1e-6))
        body += scores["points"] * ((WEIGHTS.model + WEIGHTS.model_in_doubt * doubt) / _most(scores["points"]))
        grounds = self._reasons.grounds(
            request.text, request.language, [c for c, _ in likely], [p for p, _ in patterns]
        )
        return (
            self._best(self.points, body, grounds, request),
            self._best(self.points[self._body :], ear, grounds, request),
        )

    def conditions(self, conditions: Array, findings: Sequence[Finding]) -> Array:
        """A long note's summary blurs its symptoms, so each affirmed one counts too, and the chief complaint most."""
        terms = [term.id for finding in findings if not finding.negated for term in finding.terms]
        rows = [self._row_of_term[term] for term in terms if term in self._row_of_term]
        conditions = conditions.copy()
        for row in rows:
            conditions[row] = max(conditions.item(row), WEIGHTS.found)
        if len(rows) >= WEIGHTS.many:
            conditions[rows[0]] = WEIGHTS.chief
        return conditions

    def _best(self, points: list[Point], scores: Array, grounds: Grounds, request: Request) -> tuple[RankedPoint, ...]:
        language, best, highest = request.language, list[RankedPoint](), max(_most(scores), 1)
        fitting = (scores >= request.least).nonzero()[0]
        for index in fitting[(-scores[fitting]).argsort()].tolist():
            point = points[index]
            if not request.barred.isdisjoint(point.cautions):
                continue
            cautions = self._cautions(point.id, request.audience, language) if point.cautions else ()
            score, because = round(scores.item(index) / highest, 4), self._reasons.of(point.id, grounds)
            best.append(RankedPoint(point.id, point.name[language], score, because, cautions))
            if len(best) == request.top:
                break
        return tuple(best)

    def _prescription(self, condition: Condition) -> Array:
        row = np.zeros(len(self.points), np.float32)
        for points in condition.by_pattern.values():
            self._add(row, points, _IN_SOME_PATTERN / len(condition.by_pattern))
        for points in (condition.main, condition.ear):  # their order stands, whatever the patterns use
            row[[self._column[point] for point in points]] = 0
            self._add(row, points, _MAIN)
        self._add(row, condition.more, _MORE)
        self._add(row, condition.ear_more, _MORE)
        return row

    def _add(self, scores: Array, points: Sequence[str], first: float) -> None:
        for place, point in enumerate(points):
            scores[self._column[point]] += first * (1 - WEIGHTS.step * place)

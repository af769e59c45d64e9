"""What the advisor and the note reader return.

A score measures the match with the tradition's texts, never the chance of benefit.
"""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Flag:
    id: str
    advice: str
    start: int  # code points of the text as given, end exclusive; the whole text where the model raised it
    end: int


@dataclass(frozen=True, slots=True)
class Term:
    id: str
    name: str


@dataclass(frozen=True, slots=True)
class Finding:
    start: int  # code points of the text as given, end exclusive
    end: int
    text: str
    type: str  # symptom, duration, tongue_body, tongue_coating or pulse
    negated: bool
    terms: tuple[Term, ...]  # one for a symptom or a duration, and one for each quality of a tongue or a pulse


@dataclass(frozen=True, slots=True)
class Note:
    text: str
    language: str  # of the terms' names
    findings: tuple[Finding, ...]


@dataclass(frozen=True, slots=True)
class LabelScore:
    label: str
    score: float


@dataclass(frozen=True, slots=True)
class PatternScore:
    id: str
    name: str
    score: float


@dataclass(frozen=True, slots=True)
class MeridianScore:
    code: str
    score: float


@dataclass(frozen=True, slots=True)
class OrganScore:
    name: str
    score: float


@dataclass(frozen=True, slots=True)
class Evidence:
    indication: str
    source: str


@dataclass(frozen=True, slots=True)
class RankedPoint:
    id: str
    name: str
    score: float
    because: tuple[Evidence, ...]
    cautions: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Advice:
    """Lists are best first. Names, advice and cautions are in `language`, which is the question's."""

    text: str
    language: str
    red_flags: tuple[Flag, ...]
    notices: tuple[Flag, ...]
    withheld: tuple[str, ...]  # why a patient's points are left out: red-flag, young-child, pregnancy, sore-ear
    findings: tuple[Finding, ...]
    meridians: tuple[MeridianScore, ...]
    organs: tuple[OrganScore, ...]
    principles: Mapping[str, str | None]
    patterns: tuple[PatternScore, ...]
    own_labels: tuple[LabelScore, ...]  # from a model that was taught labels by `acuedge train text --sentences`
    points: tuple[RankedPoint, ...]
    ear_points: tuple[RankedPoint, ...]

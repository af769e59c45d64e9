"""A labelled text, the model's heads, and the labels that follow from conditions and patterns."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from acuedge.atlas import Atlas
from acuedge.text.safety import safety_rules
from acuedge_train.text.splits import lot

_ATLAS = Atlas()
HEADS = {
    "meridians": list(_ATLAS.meridians),
    "organs": ["LU", "LI", "ST", "SP", "HT", "SI", "BL", "KI", "TE", "GB", "LR"],
    "principles": ["yin", "yang", "exterior", "interior", "cold", "heat", "deficiency", "excess"],
    "conditions": list(_ATLAS.conditions),
    "patterns": list(_ATLAS.patterns),
    "points": list(_ATLAS.body_points),
    "complaint": ["yes"],
    "emergency": ["yes"],
}
_SOMETIMES_URGENT = {
    "epilepsy",
    "heatstroke",
    "blood-in-stool",
    "stroke-recovery",
    "speech-recovery",
    "mania",
    "asthma",
}
_PATTERN_LIKE = {"kidney-deficiency", "spleen-deficiency", "liver-qi-stagnation", "internal-heat"}
_PATTERN_WORDS = re.compile(  # with these, a text may name a pattern that nobody labelled
    r"[虚实瘀郁滞亏火湿痰]|[风胃肺血中][寒热]|不足|[阴阳][亢盛]|deficien|stagna|stasis|damp|phlegm|\b(?:fire|qi|yin|yang|wind)\b"
)
Labels = Mapping[str, Mapping[str, float]]  # head, label, weight; a head that is absent is unknown


@dataclass(frozen=True)
class Example:
    text: str  # normalised
    kind: str  # a key of the composer's shares, or unlabelled
    labels: Labels
    split: str = "train"

    @property
    def meridian(self) -> str:
        return max(self.labels["meridians"], key=self.labels["meridians"].__getitem__)


def each_of(names: Iterable[str]) -> dict[str, float]:
    return dict.fromkeys(names, 1.0)


def answers(**given: bool) -> dict[str, dict[str, float]]:
    return {head: {"yes": float(answer)} for head, answer in given.items()}


def complaint_labels(text: str, conditions: list[str]) -> dict[str, dict[str, float]]:
    """The labels that follow from a complaint's conditions. Where its urgency is in doubt, that stays unknown."""
    meridians = Counter(_ATLAS.conditions[condition].meridian for condition in conditions[:1] + conditions)
    labels = {"conditions": each_of(conditions), "meridians": {k: float(n) for k, n in meridians.items()}}
    if _PATTERN_LIKE.isdisjoint(conditions) and not _PATTERN_WORDS.search(text):
        labels["patterns"] = {}
    urgent = any(_ATLAS.conditions[condition].care == "emergency" for condition in conditions)
    flagged = bool(safety_rules().read(text).red_flags)
    if urgent != flagged or (not urgent and _SOMETIMES_URGENT & set(conditions) and lot(text, 2)):
        return labels | answers(complaint=True)
    return labels | answers(complaint=True, emergency=urgent)


def pattern_labels(text: str, conditions: list[str], names: list[str]) -> Labels:
    """A pattern settles the organs and principles, and its first organ overrides the condition's meridian."""
    patterns = [_ATLAS.patterns[name] for name in names]
    usual = [_ATLAS.conditions[c].by_pattern.get(name, ()) for c in conditions[:1] for name in names]
    labels = complaint_labels(text, conditions) | {
        "patterns": each_of(names),
        "principles": each_of(principle for pattern in patterns for principle in pattern.principles),
        "points": each_of(point for points in usual + [pattern.points for pattern in patterns] for point in points),
    }
    organs = [organ for pattern in patterns for organ in pattern.organs]
    return labels | {"organs": each_of(organs), "meridians": each_of(organs[:1])} if organs else labels

"""Scores for point selection, beside BM25's."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from acuedge.atlas import Atlas
from acuedge.atlas.index import PointIndex
from acuedge.tables import read_table
from acuedge.text.advisor import Advisor
from acuedge.text.normalise import normalise
from acuedge_train.figures import Figure, mean_of
from acuedge_train.sources import read_rows
from acuedge_train.text.books import LABELS, build_index
from acuedge_train.text.scores.differentiation import Answers
from acuedge_train.text.splits import lot, text_id

Ranker = Callable[[str], tuple[list[str], list[str]]]  # a text to every body point and every ear point, best first
_EVERY = 1000


@dataclass(frozen=True)
class Prescription:
    kind: str
    text: str
    points: set[str]


def rankers(advisor: Advisor) -> dict[str, Ranker]:
    def ours(text: str) -> tuple[list[str], list[str]]:
        advice = advisor.ask(text, audience="practitioner", top=_EVERY)
        return [point.id for point in advice.points], [point.id for point in advice.ear_points]

    atlas = advisor.atlas
    named = [
        (each.condition, ",".join(each.term.values())) for p in atlas.body_points for each in atlas.books.listed_for(p)
    ]
    named += [(condition.id, ",".join(condition.name.values())) for condition in atlas.conditions.values()]
    listed = [(point, text, 1.0) for name, text in set(named) if name for point in atlas.conditions[name].ear]
    indexes = PointIndex.shipped(), PointIndex(build_index(list(atlas.ear_points), listed))

    def bm25(text: str) -> tuple[list[str], list[str]]:
        body, ear = ([i.points[at] for at in (-i.search(normalise(text))[0]).argsort(kind="stable")] for i in indexes)
        return body, ear

    return {"": ours, ", BM25": bm25}


def score_wordings(advisor: Advisor, answers: Answers) -> Iterator[Figure]:
    for kind in ("wording", "question"):
        found = [
            advisor.atlas.conditions[next(iter(e.labels["conditions"]))].main[0] in [point.id for point in a.points]
            for e, a in answers
            if e.kind == kind and e.labels["conditions"] and e.labels["complaint"]["yes"]
        ]
        yield mean_of(f"{kind}s: the condition's first point is among the 10", found)
    for kind, name in (("no-complaint", "texts"), ("question", "real questions")):
        idle = [a for e, a in answers if e.kind == kind and not e.labels["complaint"]["yes"]]
        yield mean_of(
            f"{name} with no complaint that give a patient points", [bool(advisor.ask(a.text).points) for a in idle]
        )
        yield mean_of(f"{name} with no complaint that give a practitioner points", [bool(a.points) for a in idle])


def score_prescriptions(advisor: Advisor, data: Path, split: str) -> Iterator[Figure]:
    """Recall at 10: hits over the number of points listed, or over 10 if there are more."""
    prescriptions = list(read_prescriptions(advisor.atlas, data, split))
    methods = rankers(advisor)
    for kind in sorted({each.kind for each in prescriptions}):
        for method, rank in methods.items():
            recalls = [
                len(each.points & set(rank(each.text)["ear" in kind][:10])) / min(len(each.points), 10)
                for each in prescriptions
                if each.kind == kind
            ]
            yield mean_of(f"{kind}: recall at 10{method}", recalls)


def read_prescriptions(atlas: Atlas, data: Path, split: str) -> Iterator[Prescription]:
    """Half of the textbook's diseases and indications set the ranking's weights, and half test it, as trials do."""
    english = {row["id"]: row["en"] for row in read_table(LABELS / "textbook_in_english.tsv")}
    for kind, name, pattern, points in _textbook(atlas, data / "acupoints" / "guangming"):
        text = f"{name} {pattern}".strip()
        if points and ("test", "dev")[lot(name, 2)] == split:
            yield Prescription(f"zh {kind}", text, points)
            yield from (Prescription(f"en {kind}", en, points) for en in [english.get(text_id(text))] if en)
    for row in read_rows(data / "acupoints" / "tara" / "trial_prescriptions.jsonl") if split == "test" else ():
        if row["condition"] and row["codes"]:
            yield Prescription("en trials", row["condition"], set(row["codes"]))


def _textbook(atlas: Atlas, folder: Path) -> Iterator[tuple[str, str, str, set[str]]]:
    def disease(row: dict[str, str]) -> str:
        return re.split(r"\s|<", row["disease"])[0]

    for row in read_rows(folder / "prescriptions.jsonl"):
        yield "conditions", disease(row), row["pattern"], set(row["codes"])
    for row in read_rows(folder / "symptom_points.jsonl"):
        yield "indications", row["symptom"], "", set(row["codes"])
    for row in read_rows(folder / "ear_protocols.jsonl"):
        named = [
            [p.id for p in atlas.find(name) if p.id[:4] == "ear:"] for name in re.findall(r"\w+", row["ear_points_raw"])
        ]
        yield "ear protocols", disease(row), "", {ids[0] for ids in named if ids}


def score_exams(advisor: Advisor, data: Path) -> Iterator[Figure]:
    points, meridians = (read_rows(data / "acupoints" / f"exam_{name}.jsonl") for name in ("point", "meridian"))

    def right(row: dict, ranked: list[str]) -> float:
        answers = [name in row["answer"] for name in row["option_labels"]]
        return chance_right(list(row["option_labels"].values()), answers, ranked)

    for method, rank in rankers(advisor).items():
        yield mean_of(f"exam questions on points{method}", [right(row, rank(row["question"])[0]) for row in points])
    ranked = [[m.code for m in advisor.ask(row["question"], audience="practitioner").meridians] for row in meridians]
    yield mean_of("exam questions on meridians", list(map(right, meridians, ranked)))


def chance_right(options: Sequence[Sequence[str]], answers: Sequence[bool], ranked: list[str]) -> float:
    """The option whose labels have the best mean rank is picked; among equals, any one."""
    place = {label: index for index, label in enumerate(ranked)}
    means = np.array([np.mean([place.get(label, _EVERY) for label in option] or _EVERY) for option in options])
    return float(np.array(answers)[means == means.min()].mean())

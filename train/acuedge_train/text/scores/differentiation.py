"""Scores for meridians, zang-fu and the eight principles."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
from sklearn.metrics import f1_score, matthews_corrcoef

from acuedge.atlas import Atlas
from acuedge.tables import read_table
from acuedge.text.results import Advice
from acuedge_train.figures import Figure, mean_of
from acuedge_train.text.books import LABELS
from acuedge_train.text.example import Example

Answers = list[tuple[Example, Advice]]
_BINS = 10


def macro_f1(truth: Sequence[str], guesses: Sequence[str]) -> float:
    return float(f1_score(truth, guesses, average="macro", zero_division=0))


def score_classes(name: str, truth: Sequence[str], guesses: Sequence[str]) -> Iterator[Figure]:
    yield mean_of(f"{name} accuracy", [a == b for a, b in zip(truth, guesses, strict=True)])
    yield Figure(f"{name} macro-F1", macro_f1(truth, guesses), len(truth))
    yield Figure(f"{name} MCC", float(matthews_corrcoef(truth, guesses)), len(truth))


def top_meridian(advice: Advice) -> str:
    return advice.meridians[0].code if advice.meridians else "NM"


def score_differentiation(answers: Answers) -> Iterator[Figure]:
    codes = {meridian.name["en"].lower(): code for code, meridian in Atlas().meridians.items()}
    for language in ("zh", "en"):
        pairs = [(e, a) for e, a in answers if e.kind == "indication" and a.language == language]
        truth, guesses = [e.meridian for e, _ in pairs], [top_meridian(a) for _, a in pairs]
        yield from score_classes(f"{language}: meridian", truth, guesses)
        first = [next(iter(e.labels["meridians"])) for e, _ in pairs]
        yield Figure(f"{language}: meridian macro-F1 against one pass alone", macro_f1(first, guesses), len(first))
        sure = [(a.meridians[0].score, a.meridians[0].code == e.meridian) for e, a in pairs if a.meridians]
        yield Figure(f"{language}: expected calibration error", calibration_error(sure), len(sure))
        for head, given in (
            ("organs", [{codes[organ.name] for organ in a.organs} for _, a in pairs]),
            ("principles", [{name for name in a.principles.values() if name} for _, a in pairs]),
        ):
            true = [set(e.labels[head]) for e, _ in pairs]
            hits = sum(len(a & b) for a, b in zip(true, given, strict=True))
            yield Figure(f"{language}: {head}, micro-F1", 2 * hits / sum(map(len, true + given)), len(pairs))


def calibration_error(answers: list[tuple[float, bool]]) -> float:
    """How far confidence is from accuracy, over ten bins of equal width."""
    confidence, right = np.array(answers).T
    gaps = np.bincount((confidence * _BINS).astype(int).clip(max=_BINS - 1), confidence - right)
    return float(np.abs(gaps).sum() / len(answers))


def score_labelling() -> Iterator[Figure]:
    """Agreement between independent passes over the same indications."""
    rows = {row["zh"]: row for row in read_table(LABELS / "indications.tsv")}
    same = [np.mean([a == b for a, b in combinations(row["meridian"].split(), 2)] or 1) for row in rows.values()]
    yield mean_of("two labelling passes give the same meridian", same)
    second = read_table(LABELS / "second_pass.tsv")
    for column in ("organs", "principles"):
        alike = [set(row[column].split()) == set(rows[row["zh"]][column].split()) for row in second]
        yield mean_of(f"two labelling passes give the same {column}", alike)

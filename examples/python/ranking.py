"""Scores to points: the usual prescriptions, the books' words and the model's guess, added up."""

import re
from collections import Counter
from itertools import pairwise
from typing import Any

Scores = dict[str, float]


def above(scores: Scores, least: float) -> Scores:
    return dict(sorted(((name, score) for name, score in scores.items() if score > least), key=lambda pair: -pair[1]))


def search(index: dict[str, Any], text: str) -> tuple[Scores, float]:
    """BM25 for each point, and the share of the text's grams that the books use."""
    runs = re.findall(r"[\u3400-\U0003ffff]+|[a-z]{3,}", text)
    stems = [run.removesuffix("s")[: index["stem"]] for run in runs if run.isascii() and run not in index["fillers"]]
    grams = {run[at : at + n] for run in runs if not run.isascii() for n in (1, 2, 3) for at in range(len(run) - n + 1)}
    grams |= {*stems, *(" ".join(sorted(pair)) for pair in pairwise(stems))}
    rows, matches = (
        [index["grams"][gram] for gram in grams if gram in index["grams"]],
        dict.fromkeys(index["points"], 0.0),
    )
    for row in rows:
        for place, weight in zip(row[::2], row[1::2], strict=True):
            matches[index["points"][place]] += weight
    return matches, len(rows) / max(len(grams), 1)


def rank(data: Any, atlas: Any, text: str, scores: dict[str, Scores], patient: bool) -> tuple[Scores, Scores]:
    """Body points and ear points, the best first."""
    w, (matches, bookish) = data["weights"], search(data["index"], text)
    sure = min(max(scores["conditions"].values()), 1)
    likely = list(above(scores["conditions"], max(w["likely"] * sure, 0.05)).items())[:8]
    patterns = list(above(scores["patterns"], w["pattern"]).items())[:3]
    if patient and max(sure, *scores["patterns"].values()) <= w["fits"] and bookish < w["bookish"]:
        return {}, {}  # a patient gets no mere guess

    total: Any = Counter()
    for condition, chance in above(scores["conditions"], w["faint"]).items():
        total.update({point: chance * weight for point, weight in data["usual"][condition].items()})
    for pattern, chance in patterns:
        lists = [(atlas["patterns"][pattern][key], w["for_the_pattern"]) for key in ("points", "ear")]
        lists += [(atlas["conditions"][c]["by_pattern"].get(pattern, []), w["in_the_pattern"] * p) for c, p in likely]
        for points, first in lists:
            total.update({point: chance * first * (1 - w["step"] * place) for place, point in enumerate(points)})

    doubt = (1 - sure) * (bookish if patient else 1)
    named = patterns or text.strip(" .!?。") in data["condition_names"]
    words = w["words"] + w["words_in_doubt"] * doubt + (0 if named else w["words_if_bookish"] * bookish**3)
    words /= max(matches.values()) + 1e-6
    model = (w["model"] + w["model_in_doubt"] * doubt) / max(scores["points"].values())
    usual = 1 / max(1, *(total[point] for point in scores["points"]))
    body = {p: usual * total[p] + words * matches[p] + model * guess for p, guess in scores["points"].items()}

    def scaled(points: Scores) -> Scores:
        highest = max(1, *points.values())
        return {point: round(score / highest, 4) for point, score in above(points, w["worth_listing"]).items()}

    return scaled(body), scaled({point: total[point] for point in atlas["ear_points"]})

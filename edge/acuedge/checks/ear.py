"""The checks of the two ear models. A case is a JPEG in base64, at the model's size."""

from base64 import b64decode

import numpy as np

from acuedge.arrays import Array
from acuedge.checks.report import Answers, Change, Report
from acuedge.ear.detector import LEAST_SCORE
from acuedge.ear.image import load_image
from acuedge.ear.landmarker import PRESENT
from acuedge.runtime.bundle import Model

_MOST_DRIFT = 0.003  # ear lengths
_UNDECIDED = 0.1  # where the float model is this near to a threshold, it has made no decision


def detections(model: Model, cases: list[str]) -> Answers:
    outputs = _run(model, cases)
    best = np.arange(len(cases)), outputs["score"].argmax(axis=1)
    return {name: _plain(outputs[name][best]) for name in ("score", "right")}


def judge_detections(labels: Answers, exact: Answers, given: Answers) -> Report:
    score, wanted = np.array(given["score"]), np.array(exact["score"])
    sides = (np.where(wanted > LEAST_SCORE, each["right"], 0.5) for each in (exact, given))
    return Report(
        {"ears and non-ears told apart": float(np.mean((score > LEAST_SCORE) == labels["ear"]))},
        (
            Change("presence decisions changed", _changed(wanted, score, LEAST_SCORE), 0),
            Change("sides changed", _changed(next(sides), next(sides), 0.5), 0),
            Change("mean change of the best score", float(np.abs(score - wanted).mean()), 0.05),
        ),
    )


def sightings(model: Model, cases: list[str]) -> Answers:
    outputs = _run(model, cases)
    return {"presence": _plain(outputs["presence"]), "points": _plain(outputs["points"])}


def judge_sightings(labels: Answers, exact: Answers, given: Answers) -> Report:
    """The first cases are the ears, and only they have labelled `points` and a `length`."""

    def distance(other: Answers) -> float:
        ears = len(labels["length"])
        distances = np.linalg.norm(np.subtract(given["points"][:ears], other["points"][:ears]), axis=2)
        return float(np.mean(distances.mean(axis=1) / labels["length"]))

    presence = _changed(np.array(exact["presence"]), np.array(given["presence"]), PRESENT)
    return Report(
        {"error on renders": distance(labels)},
        (
            Change("drift of the points", distance(exact), _MOST_DRIFT),
            Change("presence decisions changed", presence, 0),
        ),
    )


def _run(model: Model, cases: list[str]) -> dict[str, Array]:
    rows = [model.runner.run({"image": load_image(b64decode(case))[None]}) for case in cases]
    return {name: np.concatenate([row[name] for row in rows]) for name in rows[0]}


def _plain(values: Array) -> list[float]:
    return list(values.astype(float).round(5).tolist())


def _changed(exact: Array, given: Array, threshold: float) -> float:
    same = np.where(exact > threshold, given > threshold, given <= threshold)
    return float(np.mean(~same & (np.abs(exact - threshold) > _UNDECIDED)))

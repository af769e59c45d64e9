"""The check of the text model. A case is a normalised text."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from acuedge.checks.report import Answers, Change, Report
from acuedge.runtime.bundle import Model
from acuedge.text.encoder import Encoder
from acuedge.text.flags import EMERGENCY
from acuedge.text.tags import TagDecoder, span_f1


def readings(model: Model, cases: list[str]) -> Answers:
    encoder = Encoder(model)
    rows = [encoder.read(case) for case in cases]
    answers: Answers = {
        "meridian": [encoder.labels["meridians"][row["meridians"].argmax()] for row in rows],
        "emergency": [row["emergency"].item() > EMERGENCY for row in rows],
    }
    if "tags" in encoder.token_labels:
        decoder = TagDecoder(encoder.token_labels["tags"])
        answers["findings"] = [decoder.spans(row["tags"]) for row in rows]
    return answers


def judge_readings(labels: Answers, exact: Answers, given: Answers) -> Report:
    """A case is labelled with a meridian or with findings, and has None for the other."""

    def where(label: str, answers: Iterable[Any]) -> list[Any]:
        return [answer for answer, known in zip(answers, labels[label], strict=True) if known is not None]

    def differing(other: Answers) -> float:
        return float(np.mean(where("meridian", np.array(given["meridian"]) != other["meridian"])))

    def f1(answers: Answers) -> float:
        return span_f1(where("findings", labels["findings"]), where("findings", answers["findings"])) or 0

    accuracy = {"meridian accuracy": 1 - differing(labels)}
    changes = [Change("top meridians changed", differing(exact), 0.02)]
    if "findings" in exact:
        accuracy["findings F1"] = f1(given)
        changes.append(Change("change of findings F1", abs(f1(given) - f1(exact)), 0.01))
    emergencies = float(np.mean(np.array(given["emergency"]) != exact["emergency"]))
    return Report(accuracy, (*changes, Change("emergency decisions changed", emergencies, 0.02)))

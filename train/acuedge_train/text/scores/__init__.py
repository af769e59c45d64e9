"""Scoring a text bundle through the advisor and the note reader, on labels that it was not trained on."""

from collections.abc import Iterator
from pathlib import Path

from acuedge.text.advisor import Advisor
from acuedge_train.figures import Figure
from acuedge_train.text.examples import read_examples
from acuedge_train.text.notes import read_notes
from acuedge_train.text.scores.differentiation import score_differentiation, score_labelling
from acuedge_train.text.scores.findings import score_findings
from acuedge_train.text.scores.points import score_exams, score_prescriptions, score_wordings
from acuedge_train.text.scores.safety import score_safety


def score_text(advisor: Advisor, data: Path | None, split: str = "test") -> Iterator[Figure]:
    answers = [(e, advisor.ask(e.text, audience="practitioner")) for e in read_examples(data) if e.split == split]
    notes = [
        (record, advisor.ask(record.text, audience="practitioner"))
        for record in read_notes(data)
        if record.split == split
    ]
    yield from score_differentiation(answers)
    yield from score_labelling()
    yield from score_wordings(advisor, answers)
    if data:
        yield from score_prescriptions(advisor, data, split)
    if data and split == "test":
        yield from score_exams(advisor, data)
    yield from score_findings(notes, data if split == "test" else None)
    yield from score_safety(advisor, answers, notes, split)

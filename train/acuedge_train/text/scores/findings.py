"""Scores for the findings of case notes."""

from collections.abc import Iterator
from pathlib import Path

from acuedge.text.findings import NEGATED
from acuedge.text.normalise import normalise
from acuedge.text.results import Advice
from acuedge.text.tokenizer import WORDS
from acuedge_train.figures import Figure, mean_of
from acuedge_train.sources import read_rows
from acuedge_train.text.notes import KINDS, Record, read_terms, term_key
from acuedge_train.text.tagging import strict_f1

Notes = list[tuple[Record, Advice]]
REAL_CASES = {"test": "notes/tcmeval_cases", "dev": "notes/best4sdt_cases"}
_OTHERS = {
    "complaints/zh": "zh real questions",
    "complaints/en": "en real questions",
    "cases": "model-written notes",
    "everyday": "model-written complaints",
}


def as_record(advice: Advice) -> Record:
    return Record(advice.text, [(f.start, f.end, NEGATED if f.negated else f.type) for f in advice.findings])


def score_findings(notes: Notes, data: Path | None) -> Iterator[Figure]:
    cases = [(record, advice) for record, advice in notes if record.source in REAL_CASES.values()]
    truth, found = [record for record, _ in cases], [as_record(advice) for _, advice in cases]
    yield Figure("real case records: strict F1", strict_f1(truth, found), len(cases))
    for kind in (kind for kind in KINDS if kind != NEGATED):
        yield Figure(f"real case records: strict F1, {kind}", strict_f1(truth, found, kind.__eq__), len(cases))
    if data:
        yield _experts(data, {record.text: record for record in found}, "")
        yield _experts(data, {record.text: record for record in truth}, ", by the model-labelled spans")
    for source, name in _OTHERS.items():
        pairs = [(record, as_record(advice)) for record, advice in notes if record.source == source]
        yield Figure(f"{name}: strict F1", strict_f1([a for a, _ in pairs], [b for _, b in pairs]), len(pairs))

    denials = [
        (kind == NEGATED, finding.negated)
        for record, advice in notes
        for start, end, kind in record.spans
        for finding in advice.findings
        if (finding.start, finding.end) == (start, end) and finding.type == "symptom"
    ]
    yield mean_of("denied symptoms that are found, and read as denied", [given for true, given in denials if true])
    yield mean_of("affirmed symptoms that are read as denied", [given for true, given in denials if not true])
    terms = read_terms("test")
    named = {term_key(WORDS.findall(normalise(f.text))): f.terms for _, advice in cases for f in advice.findings}
    right = [terms[key] in [term.id for term in given] for key, given in named.items() if key in terms]
    yield mean_of("symptom wordings never trained on that get the right term", right)


def _experts(data: Path, found: dict[str, Record], how: str) -> Figure:
    """A finding of the experts' is hit if spans cover half of its characters."""
    hits = []
    for row in read_rows(data / f"{REAL_CASES['test']}.jsonl"):
        if record := found.get(row["text"]):
            covered = {at for start, end, _ in record.spans for at in range(start, end)}
            spans = [range(span["start"], span["end"]) for span in row["spans"]]
            hits += [2 * len(covered.intersection(span)) >= len(span) for span in spans]
    return mean_of(f"recall of the experts' findings{how}", hits)

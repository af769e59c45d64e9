"""Every labelled text, with its split. docs/labelling.md gives the rules behind the labels."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from acuedge.atlas import Atlas
from acuedge.tables import read_table
from acuedge.text.normalise import is_han, normalise
from acuedge_assets import ATLAS
from acuedge_train.sources import read_rows
from acuedge_train.text.books import LABELS, read_listings, support
from acuedge_train.text.example import Example, answers, complaint_labels, pattern_labels
from acuedge_train.text.indications import gist, read_indications
from acuedge_train.text.notes import read_notes
from acuedge_train.text.splits import lot, text_id


def read_examples(data: Path | None) -> list[Example]:
    """The project's own labels, and with a data folder, its books, questions and lexicons too.

    A text that is held out in one table is trained on through no other.
    """
    listed: dict[str, dict[str, float]] = defaultdict(dict)
    typical: dict[str, Counter[str]] = defaultdict(Counter)
    for row in read_table(ATLAS / "indications.tsv"):
        listed[normalise(row["zh"])][row["point"]] = float(row["support"])
    wordings = list(_wordings())
    indications = list(read_indications(listed, {example.text for example in wordings if example.split == "train"}))
    for example in indications:
        if example.split == "train" and len(conditions := list(example.labels["conditions"])) == 1:
            typical[conditions[0]].update(example.labels["points"])
    examples = indications + [_with_points(example, typical) for example in wordings]
    examples += _calm_notes(data)
    for row in read_table(LABELS / "safety" / "train.tsv"):
        examples.append(Example(normalise(row["text"]), "emergency", answers(complaint=True, emergency=True)))
    if data:
        known = {example.text for example in examples}
        examples += [_with_points(example, typical) for example in _from_data(data) if example.text not in known]
    held_out = {example.text for example in examples if example.split != "train"}
    for name in ("dev.tsv", "test.tsv"):
        held_out |= {normalise(row["text"]) for row in read_table(LABELS / "safety" / name)}
    return [e for e in examples if e.text.strip() and (e.split != "train" or e.text not in held_out)]


def _with_points(example: Example, typical: Mapping[str, Counter[str]]) -> Example:
    """An everyday wording gets the points that the books list for its conditions."""
    points: Counter[str] = Counter()
    for condition in example.labels.get("conditions", ()):
        total = typical[condition].total()
        points.update({point: count / total for point, count in typical[condition].most_common(40)})
    return (
        replace(example, labels={**example.labels, "points": points})
        if points and "points" not in example.labels
        else example
    )


def _wordings() -> Iterator[Example]:
    rows = [
        {"text": name, "conditions": c.id, "name": "yes"}
        for c in Atlas().conditions.values()
        for name in c.name.values()
    ]
    for path in sorted((LABELS / "wordings").glob("*.tsv")):
        rows += [row | {"table": path.stem} for row in read_table(path)]
    names = {normalise(row["text"]) for row in rows if "name" in row}
    for row in rows:
        text, conditions = normalise(row["text"]), row["conditions"].split()
        split = "test" if lot(text, 20) == 0 and text not in names and row["table"] != "absences" else "train"
        if row.get("patterns"):
            yield Example(text, "pattern", pattern_labels(text, conditions, row["patterns"].split()), split)
        elif conditions or row.get("table") == "not_emergencies":
            calm = answers(emergency=False) if row.get("table") == "not_emergencies" else {}
            yield Example(text, "denial" if calm else "wording", complaint_labels(text, conditions) | calm, split)
        else:
            yield Example(text, "no-complaint", {"conditions": {}, **answers(complaint=False, emergency=False)}, split)


def _calm_notes(data: Path | None) -> Iterator[Example]:
    """The sentences of the case records that tell of no emergency."""
    calm = {row["id"] for row in read_table(LABELS / "safety" / "notes.tsv") if row["emergency"] == "0"}
    for record in read_notes(data):
        if record.split == "train" and text_id(record.text) in calm:
            for sentence in re.finditer(r".{8,}?(?:[。；]|\. |$)", record.text):
                kinds = {kind for start, _, kind in record.spans if sentence.start() <= start < sentence.end()}
                known = answers(complaint=True) if "symptom" in kinds else {"conditions": {}} if not kinds else {}
                yield Example(normalise(sentence[0]).strip(), "note", known | answers(emergency=False))


def unlabelled_phrases(data: Path | None, examples: list[Example]) -> list[tuple[str, ...]]:
    """Short Chinese complaints for a teacher to label, each with any translation. None is like a held-out one."""
    phrases: dict[str, tuple[str, ...]] = {example.text: () for example in examples if example.kind == "listing"}
    for record in read_notes(data):
        if record.split == "train":
            phrases |= {normalise(record.text[start:end]): () for start, end, kind in record.spans if kind == "symptom"}
    if data:
        phrases |= {normalise(row["term"]): () for row in read_rows(data / "lexicons" / "symptom_names_zh.jsonl")}
        for row in read_rows(data / "lexicons" / "hpo_en_zh.jsonl"):
            if len(row["zh"]) <= 6:
                phrases[normalise(row["zh"])] = (normalise(row["en"]),)
    known = {gist(example.text) for example in examples if "meridians" in example.labels}
    return [
        (zh, *en)
        for zh, en in phrases.items()
        if 1 < len(zh) <= 10 and is_han(zh[0]) and known.isdisjoint(map(gist, (zh, *en)))
    ]


def _from_data(data: Path) -> Iterator[Example]:
    for phrase, points in read_listings(data).items():
        yield Example(phrase, "listing", {"points": {point: support(books) for point, books in points.items()}})
    dev = {row["id"]: row for row in read_table(LABELS / "questions" / "dev.tsv")}
    for language in ("zh", "en"):
        labelled = dev | {row["id"]: row for row in read_table(LABELS / "questions" / f"{language}.tsv")}
        for question in read_rows(data / "complaints" / f"{language}.jsonl"):
            text, row = normalise(question["text"]), labelled.get(text_id(question["text"]))
            if row is None:
                yield Example(text, "unlabelled", {})
                continue
            known = answers(complaint=row["complaint"] == "1", emergency=row["emergency"] == "1")
            split = "dev" if row["id"] in dev else "test" if lot(text, 10) == 0 else "train"
            yield Example(text, "question", complaint_labels(text, row["conditions"].split()) | known, split)
    for name, columns in (("hpo_en_zh", ("en", "zh")), ("symptom_names_zh", ("term",)), ("thuocl_medical", ("term",))):
        for row in read_rows(data / "lexicons" / f"{name}.jsonl"):
            yield from (Example(normalise(row[column]), "unlabelled", {}) for column in columns)

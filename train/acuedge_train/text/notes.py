"""Notes with their findings marked. docs/labelling.md gives the rules behind the spans."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from acuedge.tables import read_table
from acuedge.text.findings import NEGATED
from acuedge.text.normalise import Text, normalise, origins
from acuedge.text.tags import Tagged
from acuedge.text.terms import spellings_of, standard_terms
from acuedge.text.tokenizer import WORDS
from acuedge_train.sources import read_rows
from acuedge_train.text.books import LABELS
from acuedge_train.text.corpus import split_of
from acuedge_train.text.splits import lot, text_id

MARKS = {"": "symptom", "-": NEGATED, "d:": "duration", "t:": "tongue_body", "c:": "tongue_coating", "p:": "pulse"}
KINDS = list(MARKS.values())
_MARKED = re.compile(r"\[(-|[dtcp]:|)([^\]]+)\]")


@dataclass(frozen=True)
class Record:
    text: str
    spans: list[Tagged]  # in code points of `text`
    source: str = ""
    split: str = "train"

    def by_word(self) -> tuple[list[str], list[Tagged]]:
        """The normalised words, and the spans counted in words."""
        places, words = origins(self.text), list(WORDS.finditer(normalise(self.text)))
        starts = [places[word.start()] for word in words]
        spans = [(bisect_left(starts, start), bisect_left(starts, end), kind) for start, end, kind in self.spans]
        return [word[0] for word in words], [span for span in spans if span[0] < span[1]]

    def with_words(self, spans: Iterable[Tagged]) -> "Record":
        """The same text with these spans, which are counted in words."""
        text = Text.of(self.text, "note")
        words = list(WORDS.finditer(text.plain))
        placed = [(*text.source_span(words[first].start(), words[last - 1].end()), kind) for first, last, kind in spans]
        return Record(self.text, placed, self.source, self.split)


def read_notes(data: Path | None) -> list[Record]:
    """The notes that the project wrote, and with a data folder, the real ones that it labelled."""
    records = []
    for path in sorted((LABELS / "notes").glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            text, spans = unmark(line)
            records.append(Record(text, spans, path.stem, "test" if lot(normalise(text), 20) == 0 else "train"))
    for row in standard_terms().symptoms:
        records += [Record(name, [(0, len(name), "symptom")], "terms") for name in spellings_of(row)]
    return records + list(_real(data)) if data else records


def unmark(line: str) -> tuple[str, list[Tagged]]:
    """From `无[-发热]，[p:脉数]` to its plain text and its spans."""
    text, spans, done = "", [], 0
    for match in _MARKED.finditer(line):
        text += line[done : match.start()]
        spans.append((len(text), len(text) + len(match[2]), MARKS[match[1]]))
        text, done = text + match[2], match.end()
    return text + line[done:], spans


def read_terms(split: str = "train") -> dict[str, str]:
    """The standard term of each labelled symptom, by `term_key`. The test's wordings are in no training note."""
    terms = {key: row["term"] for row in read_table(LABELS / "notes" / "terms.tsv") for key in row[split].split()}
    spelt = {
        term_key(WORDS.findall(name)): row["id"] for row in standard_terms().symptoms for name in spellings_of(row)
    }
    return terms | spelt if split == "train" else terms


def term_key(words: Iterable[str]) -> str:
    return text_id(" ".join(words))[:8]


def _real(data: Path) -> Iterator[Record]:
    texts: dict[str, dict[str, str]] = {}
    for row in read_table(LABELS / "notes" / "real.tsv"):
        if (source := row["source"]) not in texts:
            texts[source] = {text_id(each["text"]): each["text"] for each in read_rows(data / f"{source}.jsonl")}
        if text := texts[source].get(row["id"]):
            marks = re.findall(r"(-|[dtcp]:|)(\d+)\+(\d+)", row["spans"])
            spans = [(int(start), int(start) + int(length), MARKS[mark]) for mark, start, length in marks]
            yield Record(text, spans, source, split_of(source, text))

"""The findings of a case note: symptoms, durations, tongue and pulse."""

import re

from acuedge.errors import BundleError
from acuedge.runtime.bundle import load_model
from acuedge.runtime.manifest import Folder
from acuedge.text.encoder import Encoder, Scores
from acuedge.text.normalise import Text
from acuedge.text.results import Finding, Note
from acuedge.text.tags import TagDecoder, Tagged
from acuedge.text.terms import standard_terms
from acuedge.text.tokenizer import WORDS

NEGATED = "negated"  # the model's kind for a symptom that is denied
_LINE_END = re.compile(r"(?<=[^\s,.:;!?、。])( ?)\n(?=\s*\S)")


def with_stops(plain: str) -> str:
    """The model sees no line breaks, so a denial would run on into the next line. Every offset holds."""
    return _LINE_END.sub(r"\1;", plain) if "\n" in plain else plain


class NoteReader:
    def __init__(
        self, *, runtime: str = "tflite", threads: int = 1, models: Folder = None, precision: str | None = None
    ) -> None:
        self._encoder = Encoder(load_model("text", "text", runtime, threads, models, precision))
        if not self._encoder.token_labels:
            raise BundleError(
                f"{models}: this text model was not trained to read notes; retrain it, or use the default"
            )
        self._finder = Finder(self._encoder.token_labels)

    def read(self, text: str) -> Note:
        note = Text.of(text, "note")
        findings, _ = self._finder.find(note, self._encoder.read(with_stops(note.plain)))
        return Note(text, note.language, findings)


class Finder:
    def __init__(self, labels: dict[str, list[str]]) -> None:
        """A model without token labels finds nothing."""
        self._labels, self._terms = labels, standard_terms()
        self._decoder = TagDecoder(labels.get("tags", ["O"]))

    def find(self, text: Text, scores: Scores) -> tuple[tuple[Finding, ...], list[Tagged]]:
        """The findings, and the span and kind of each in the normalised text."""
        tagged = self._decoder.spans(scores["tags"]) if self._labels else []
        if not tagged:
            return (), []
        words, guesses = list(WORDS.finditer(with_stops(text.plain))), scores["terms"].tolist()
        spans = [(words[first].start(), words[last - 1].end(), kind) for first, last, kind in tagged]
        findings = []
        for (first, last, _), (start, end, kind) in zip(tagged, spans, strict=True):
            guess = self._labels["terms"][int(max(guesses[first:last], key=lambda pair: pair[1])[0])]
            name = "symptom" if kind == NEGATED else kind
            terms = self._terms.of(name, text.plain[start:end], guess, text.language)
            start, end = text.source_span(start, end)
            findings.append(Finding(start, end, text.given[start:end], name, kind == NEGATED, terms))
        return tuple(findings), spans

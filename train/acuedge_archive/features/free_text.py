"""The terms of free text. The note reader marks the findings, and TopWORDS cuts what is left into words."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from acuedge import NoteReader
from acuedge.batches import cores, in_order, progress
from acuedge.text.results import Finding
from acuedge.text.safety import blanked
from acuedge.text.terms import spellings_of, standard_terms
from acuedge_archive.features.lexicon import lexicon, occurrences
from acuedge_archive.features.lists import GONE
from acuedge_archive.kinds import BACKGROUND, UNSURE, kind_of
from acuedge_archive.topwords.discovery import discover_words

_KINDS = ("symptom", "disease", "pathogenesis", "therapy", "lab_test", "body_part")  # a spelling is the first that fits
_FINDINGS = {"symptom": "symptom", "tongue_body": "tongue", "tongue_coating": "tongue", "pulse": "pulse"}
_DENIAL = re.compile(
    r"(?:[无不未非忌勿莫否没防恐](?!(?:明显)?诱因|明原因|慎)|排除|除外)[^,.;。!?\r]*"
    r"|(?:\b(?:no|not|never|without|w/o|den(?:y|ies|ied)|negative)\b|n't)(?:(?!\bbut\b)[^.;。!?\r])*"
)
_GONE = re.compile(rf"\n*(?:病?史)?{GONE}")
_MISLEADING = re.compile("无(?:明显)?诱因下?|(?<![觉识射])消失")  # the reader may deny what follows these
_SUSPECT = re.compile("[痛疼痒胀麻肿闷晕酸悸咳喘吐泻疮疹痞]")  # the marks of a symptom
Span = tuple[int, int]
Mark = tuple[int, int, bool]  # a finding, and whether it is denied


@dataclass(frozen=True, slots=True)
class Proposal:
    kind: str
    features: list[str]


class FreeText:
    def __init__(self, texts: Sequence[str], own: Collection[str], language: str, **models: object) -> None:
        """`texts` are normalised and distinct. The practitioner's `own` terms are found wherever they stand."""
        self._language, self._own = language, set(own)
        self._votes: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        notes = in_order(partial(NoteReader, **models), _findings, texts, cores())  # type: ignore[arg-type]
        self._marks = {
            text: self._marked(text, findings)
            for text, findings in zip(texts, progress(notes, "Reading notes", len(texts)), strict=True)
        }
        known = [spelling for kind in _KINDS for spelling in lexicon().spellings(kind) if len(spelling) > 1]
        rests = (blanked(text, [mark[:2] for mark in marks]) for text, marks in self._marks.items())
        self._discovery = discover_words(rests, known)
        self._seen = Counter[str]()

    def terms(self, text: str) -> Iterator[tuple[str, bool]]:
        """Each term of one of the texts, and whether the text affirms it."""
        marks = self._marks[text]
        rest = blanked(text, [mark[:2] for mark in marks])
        denials = _denials(text, marks)
        for start, end, denied in marks:
            self._seen[text[start:end]] += 1
            yield text[start:end], not denied
        for start, end in self._discovery.spans(rest):
            self._seen[text[start:end]] += 1
            yield text[start:end], not (_covers(denials, start) or _GONE.match(rest, end))

    def proposal(self, term: str) -> Proposal:
        """A term is a finding if the reader takes it for one at least half of the time."""
        votes = self._votes.get(term, Counter())
        features = self._spelt(term)
        if votes and 2 * votes.total() >= self._seen[term] and not (features and kind_of(features[0]) != "body_part"):
            features = list(votes.most_common(1)[0][0])
            return Proposal(kind_of(features[0]) if features else BACKGROUND, features)
        if features := features or self._held(term):
            return Proposal(kind_of(features[0]), features)
        return Proposal(UNSURE if len(term) > 1 and (votes or _SUSPECT.search(term)) else BACKGROUND, [])

    def scores(self) -> dict[str, float]:
        return {each.word: each.score for each in self._discovery.words}

    def _marked(self, text: str, findings: Sequence[Finding]) -> list[Mark]:
        marks = [(each.start, each.end, each.negated or bool(_GONE.match(text, each.end))) for each in findings]
        for finding in findings:
            self._votes[finding.text][self._read_as(finding)] += 1
        denials = _denials(text, marks) if self._own else []
        for start, end in occurrences(self._own, text) if self._own else ():
            touched = [mark for mark in marks if mark[0] < end and start < mark[1]]
            denied = any(mark[2] for mark in touched) or (not touched and _covers(denials, start))
            marks = [mark for mark in marks if not start <= mark[0] < mark[1] <= end] + [(start, end, denied)]
        return marks

    def _read_as(self, finding: Finding) -> tuple[str, ...]:
        """The model's guess at a symptom's standard term counts only if the two have something in common."""
        if not (kind := _FINDINGS.get(finding.type)):
            return ()
        rows = [standard_terms().rows[term.id] for term in finding.terms]
        if kind == "symptom":
            if parts := self._tiled(finding.text):
                return tuple(parts)
            rows = [row for row in rows if any(_alike(finding.text, each) for each in spellings_of(row))]
        return tuple(f"{kind}:{row[self._language]}" for row in rows) or (f"{kind}:{finding.text}",)

    def _tiled(self, term: str) -> list[str]:
        parts = [term[start:end] for start, end in lexicon().within("symptom", term)]
        whole = "".join(parts) == term
        return [each for part in parts for each in lexicon().features("symptom", part, self._language) if whole]

    def _spelt(self, term: str) -> list[str]:
        found = (lexicon().features(kind, term, self._language) for kind in _KINDS if len(term) > 1 + term.isascii())
        return next(filter(None, found), [])

    def _held(self, term: str) -> list[str]:
        """What a phrase such as 高血压病史 names before any denial."""
        affirmed = _DENIAL.sub("", term)
        spans = [(start, end) for start, end in occurrences(lexicon().ordinary, affirmed) if not _GONE.match(term, end)]
        return [feature for start, end in spans for feature in self._spelt(affirmed[start:end])]


def _findings(reader: NoteReader, text: str) -> Sequence[Finding]:
    return reader.read(_MISLEADING.sub(lambda words: "。" * len(words[0]), text)).findings if text.strip() else ()


def _denials(text: str, marks: list[Mark]) -> list[Span]:
    """From a word of denial that is in no finding to the end of its clause. `_DENIAL` ends a line at a return."""
    rest = blanked(text.replace("\n", "\r"), [(start, end) for start, end, denied in marks if not denied])
    return [match.span() for match in _DENIAL.finditer(rest)]


def _covers(denials: list[Span], at: int) -> bool:
    return any(start < at < end for start, end in denials)


def _alike(text: str, spelling: str) -> bool:
    """More than half of the characters of the shorter; English has no such test."""
    shared = len(set(text) & set(spelling))
    return text.isascii() or 2 * shared > min(len(set(text)), len(set(spelling)))

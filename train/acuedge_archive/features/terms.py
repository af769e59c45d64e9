"""The term dictionary and the term-feature map of a set of visits."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache

from acuedge.errors import InputError
from acuedge.text.normalise import normalise
from acuedge_archive.archive import SEPARATOR
from acuedge_archive.edits import DICTIONARY, MAP, Cells, Rows
from acuedge_archive.features.free_text import FreeText, Proposal
from acuedge_archive.features.lexicon import lexicon
from acuedge_archive.features.rules import KIND_OF_FIELD, features_of, terms_in
from acuedge_archive.kinds import BACKGROUND, KINDS, UNSURE, kind_of
from acuedge_archive.records.visits import Visit

TEXT = "symptoms"  # the one field of free text


class Terms:
    """A term's key is its field and its text."""

    def __init__(self, visits: Sequence[Visit], kinds: Rows, rules: Rows, language: str, **models: object) -> None:
        """`kinds` and `rules` are the practitioner's edits to the dictionary and to the map."""
        self._language = language
        own = [key for key, (kind,) in kinds.items() if kind.lower() in KINDS] + [key for key in rules if rules[key][0]]
        texts = list(dict.fromkeys(visit.cells[TEXT] for visit in visits if _is_text(visit.cells.get(TEXT, ""))))
        free = FreeText(texts, [term for field, term in own if field == TEXT], language, **models) if texts else None
        counts, self.affirmed = Counter[Cells](), list[list[Cells]]()
        keyed, in_cell = cache(lambda *key: key), lru_cache(100_000)(terms_in)
        for visit in visits:
            found = []
            for field, cell in visit.cells.items():
                if free and field == TEXT and _is_text(cell):
                    found += [(keyed(field, term), affirmed) for term, affirmed in free.terms(cell)]
                else:
                    listed = "symptom_list" if field == TEXT else field
                    found += [(keyed(listed, term), True) for term in dict.fromkeys(in_cell(listed, cell))]
            counts.update([key for key, _ in found])
            self.affirmed.append([key for key, affirmed in found if affirmed])

        scores = free.scores() if free else {}
        self.dictionary: Rows = {}
        self.map: Rows = {}
        self.features: dict[Cells, list[str]] = {}
        self.figures: dict[Cells, tuple[int, float | None]] = {}
        order = list(KIND_OF_FIELD)
        for key in sorted({*counts, *kinds, *rules}, key=lambda key: (order.index(key[0]), -counts[key], key[1])):
            field, term = key
            proposal = free.proposal(term) if free and field == TEXT else _proposal(field, term, language)
            self.figures[key] = counts[key], scores.get(term) if field == TEXT else None
            self._settle(key, proposal, kinds.get(key), rules.get(key))

    def _settle(self, key: Cells, proposal: Proposal, kind_edit: Cells | None, rule_edit: Cells | None) -> None:
        kind, features = kind_edit[0].lower() if kind_edit else proposal.kind, proposal.features
        if kind not in KINDS:
            features = []
        elif kind != proposal.kind or (kind_edit and not features):
            features = [standard(kind, key[1], self._language)]
        if rule_edit and rule_edit[0] and kind_edit and kind == BACKGROUND:
            raise InputError(f"{key[1]!r} is background in {DICTIONARY.file} and has features in {MAP.file}; undo one")
        if rule_edit:
            fallback = kind if kind in KINDS else KIND_OF_FIELD[key[0]]
            features = [
                self._typed(part.strip(), fallback)
                for part in re.split(r"[;；、，\n]|,(?!\d)", rule_edit[0])
                if part.strip()
            ]
            kind = kind_of(features[0]) if features and kind in (BACKGROUND, UNSURE) else kind
        self.dictionary[key] = kind_edit or (kind,)
        self.features[key] = list(dict.fromkeys(features))
        if features or rule_edit:
            self.map[key] = rule_edit or (SEPARATOR.join(self.features[key]),)

    def _typed(self, text: str, fallback: str) -> str:
        """A feature as a practitioner writes it in the map, where the kind may be left out."""
        prefix, *name = re.split("[:：]", text, maxsplit=1)
        if name and normalise(prefix).strip() in KINDS:
            kind, text = normalise(prefix).strip(), name[0].strip()
        elif name and not text.startswith("ear"):
            raise InputError(f"{MAP.file}: {prefix!r} in {text!r} is no kind; expected one of {', '.join(KINDS)}")
        else:
            kind = fallback
        return standard(kind, text, self._language)


def standard(kind: str, name: str, language: str) -> str:
    """The feature that a typed name means."""
    known = lexicon().features(kind, normalise(name), language) if kind == "herb" else []
    return known[0] if len(known) == 1 else f"{kind}:{name}"


def _is_text(cell: str) -> bool:
    """And not a list of a clinic's own codes."""
    return bool(re.search(r"[^\W\d_]", cell))


def _proposal(field: str, term: str, language: str) -> Proposal:
    features = features_of(field, term, language)
    return Proposal(kind_of(features[0]) if features else BACKGROUND, features)

"""The term dictionary and the term-feature map of a set of visits."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache

from acuedge.errors import InputError
from acuedge.text.normalise import normalise
from acuedge_archive.archive import SEPARATOR
from acuedge_archive.edits import MAP, Cells, Rows
from acuedge_archive.features.free_text import FreeText, Proposal
from acuedge_archive.features.lexicon import lexicon
from acuedge_archive.features.prescriptions import point_named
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
            features = [self._feature(kind, key[1])]
        if rule_edit and not (kind_edit and kind == BACKGROUND):
            fallback = kind if kind in KINDS else KIND_OF_FIELD[key[0]]
            features = [
                self._typed(part.strip(), fallback) for part in re.split("[;；\n]", rule_edit[0]) if part.strip()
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
        return f"{kind}:{(kind == 'point' and point_named(text, False)) or text}"

    def _feature(self, kind: str, term: str) -> str:
        return next(iter(lexicon().features(kind, term, self._language)), "") or self._typed(f"{kind}:{term}", kind)


def _is_text(cell: str) -> bool:
    """And not a list of a clinic's own codes."""
    return bool(re.search(r"[^\W\d_]", cell))


def _proposal(field: str, term: str, language: str) -> Proposal:
    features = features_of(field, term, language)
    return Proposal(kind_of(features[0]) if features else BACKGROUND, features)

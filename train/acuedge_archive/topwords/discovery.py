"""Fitting the word dictionary model, and what it tells: words by significance, and the text cut into them."""

import math
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, pairwise

import numpy as np

from acuedge.arrays import Array
from acuedge.batches import progress
from acuedge.errors import InputError
from acuedge.text.normalise import normalise
from acuedge_archive.topwords import paths
from acuedge_archive.topwords.lattice import LONGEST, SEGMENTS, Lattice, lattice_of

_FLOOR = 1e-12  # for a single unit, which would otherwise make the score of its one word infinite
_FAINT = 1e-8
_TOLERANCE, _PASSES = 1e-6, 200


@dataclass(frozen=True, slots=True)
class Word:
    word: str
    count: int  # the uses that the model expects, rounded
    score: float  # the log-likelihood that the text loses without it


class WordModel:
    """`theta` holds each word's probability. `expect` brings the other arrays up to date with it."""

    def __init__(self, lattice: Lattice) -> None:
        self.lattice, self.theta = lattice, lattice.counts / max(lattice.counts.sum(), 1)
        self.steps, self.cuts = np.zeros(len(lattice.edge_word)), np.zeros(lattice.starts[-1])
        self.counts = np.zeros(len(self.theta))
        self.kept = (lattice.sizes == 1) | lattice.preloaded

    def expect(self) -> float:
        self.counts[:] = 0
        return paths.expect(*self.lattice.edges, self.theta, self.steps, self.cuts, self.counts)

    def fit(self) -> None:
        before = -math.inf
        for _ in progress(iter(range(_PASSES)), "Finding words, pass"):
            if abs((likelihood := self.expect()) - before) <= _TOLERANCE * abs(likelihood):
                return
            theta, before = self.counts / self.counts.sum(), likelihood
            self.theta = np.where(self.kept, np.maximum(theta, _FLOOR), theta * (theta >= _FAINT))

    def scores(self) -> Array:
        scores = np.zeros(len(self.theta))
        paths.score(*self.lattice.edges, self.steps, scores)
        return scores


class Discovery:
    def __init__(self, segments: Counter[str], model: WordModel) -> None:
        self._segments, self._model = segments, model
        self._spell = cache(model.lattice.spell)

    @cached_property
    def words(self) -> list[Word]:
        """Those of several units that the text uses, the most significant first."""
        model, scores = self._model, self._model.scores().round(3)
        used = np.flatnonzero((model.lattice.sizes > 1) & (model.counts >= 0.5)).tolist()
        words = [Word(self._spell(word), round(model.counts.item(word)), scores.item(word)) for word in used]
        return sorted(words, key=lambda each: (-each.score, each.word))

    def spans(self, plain: str) -> list[tuple[int, int]]:
        """Where the words stand in one of the texts, normalised. Punctuation is in none."""
        found = []
        for segment in SEGMENTS.finditer(plain):
            at = segment.start()
            for piece in self.pieces(segment[0]):
                at = plain.index(piece, at)
                found.append((at, at := at + len(piece)))
        return found

    def pieces(self, segment: str) -> list[str]:
        """The words of one of the texts' segments."""
        start, end = self._places[segment]
        return [self._spell(word) for word in self._chosen[start:end].tolist() if word >= 0]

    @cached_property
    def _places(self) -> dict[str, tuple[int, int]]:
        return dict(zip(self._segments, pairwise(self._model.lattice.starts.tolist()), strict=True))

    @cached_property
    def _chosen(self) -> Array:
        model, lattice = self._model, self._model.lattice
        chosen = np.full(len(model.cuts), -1, np.int32)
        paths.choose(lattice.starts, *lattice.edges[2:], model.steps, model.cuts, chosen)
        return chosen


def discover_words(texts: Iterable[str], terms: Collection[str] = (), longest: int = 8, least: int = 3) -> Discovery:
    """A word has up to `longest` units and occurs `least` times, unless it is one of `terms`, which always stay."""
    if isinstance(texts, str) or isinstance(terms, str):
        raise InputError("expected the texts and the terms as lists of strings, got one string")
    if not 1 <= longest <= LONGEST:
        raise InputError(f"expected the longest word to have 1 to {LONGEST} characters, got {longest}")
    segments = Counter(chain.from_iterable(SEGMENTS.findall(normalise(text)) for text in texts))
    model = WordModel(lattice_of(segments, [normalise(term).strip() for term in terms], longest, least))
    model.fit()
    price = math.log(max(segments.total(), 1)) / 2  # of one parameter, by the Bayesian information criterion
    model.theta *= model.kept | (model.scores() >= price)
    model.fit()
    return Discovery(segments, model)

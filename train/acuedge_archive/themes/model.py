"""The model's probabilities, by expectation-maximisation. Each basket picks each theme independently."""

import numpy as np
from scipy.sparse import csr_array

from acuedge.arrays import Array
from acuedge.batches import cores, in_order
from acuedge_archive.themes import partitions
from acuedge_archive.themes.candidates import Candidates

_EDGE = 1e-12  # an item in every basket would have infinite odds, and one that is never alone an infinite score


class ThemeModel:
    """`theta` is each candidate's probability, and `alone` each single item's. `expect` brings the rest up to date."""

    def __init__(self, baskets: csr_array, weights: Array, candidates: Candidates) -> None:
        self._baskets, self._weights, self.total = baskets, weights.astype(float), float(weights.sum())
        self.support = self._weights @ baskets / self.total
        self.alone, self.theta = self.support / 2, candidates.holders @ self._weights / self.total / 2
        self.cut, self._log_sums = np.zeros(len(weights), bool), np.zeros(len(weights))
        self._index(candidates)

    def keep(self, kept: Array) -> None:
        """The items of the themes that go are alone again, until the next pass finds them others."""
        self.theta = self.theta[kept]
        self._index(self.candidates.only(kept))
        self._settle()

    def expect(self) -> float:
        """The log-likelihood."""
        odds = np.append(_log_odds(self.alone), 0)
        gains = np.minimum(_log_odds(self.theta) - odds[self.candidates.members].sum(axis=1), 300)
        shared = *self._held, self._masks, np.exp(gains), np.exp(gains / self.sizes), self.posteriors
        jobs = cores() if len(self._masks) > 10_000 else 1
        parts = [np.arange(first, len(self._weights), jobs) for first in range(jobs)]
        list(in_order(tuple, lambda _, part: partitions.expect(part, *shared, self._log_sums, self.cut), parts, jobs))
        nothing = np.log1p(-self.theta).sum() + np.log1p(-self.alone).sum()
        return float(self.total * (nothing + self.support @ odds[:-1]) + self._weights @ self._log_sums)

    def maximise(self) -> None:
        self.theta = (self._summed(self.posteriors) / self.total).clip(_EDGE**2, 1 - _EDGE)
        self._settle()

    def scores(self) -> Array:
        """The log-likelihood that is lost when a theme goes, and its items take over its probability alone.
        Without that handover, any theme with an item that is never alone would seem infinitely needed."""
        members, held = self.candidates.members, self.candidates.members >= 0
        before = self.alone[members]
        after = np.minimum(before + self.theta[:, None], 1 - _EDGE)
        apart = [np.exp((_log_odds(each) * held).sum(axis=1) - _log_odds(self.theta)) for each in (before, after)]
        left = 1 - self.posteriors + self.posteriors * (apart[1] - apart[0])[self._held[1]]
        elsewhere = np.log1p(-after) - np.log1p(-before) + before * (_log_odds(after) - _log_odds(before))
        unused = np.log1p(-self.theta) - (elsewhere * held).sum(axis=1)
        return self.total * unused - self._summed(np.log(np.maximum(left, _EDGE**2)))

    def _settle(self) -> None:
        taken = np.bincount(self._members, np.repeat(self.theta, self.sizes), len(self.support))
        self.alone = (self.support - taken).clip(_EDGE, 1 - _EDGE)

    def _summed(self, values: Array) -> Array:
        first, themes = self._held
        return self._weights @ csr_array((values, themes, first), (len(self._weights), len(self.theta)))

    def _index(self, candidates: Candidates) -> None:
        self.candidates, self.sizes = candidates, (candidates.members >= 0).sum(axis=1)
        self._members = candidates.members[candidates.members >= 0]
        held = csr_array(candidates.holders.T)
        self._held = held.indptr.astype(np.int32, copy=False), held.indices.astype(np.int32, copy=False)
        self._masks, self.posteriors = np.zeros(held.nnz, np.int64), np.zeros(held.nnz)
        items = self._baskets.indptr.astype(np.int32), self._baskets.indices.astype(np.int32)
        partitions.bit_masks(*items, *self._held, np.ascontiguousarray(candidates.members), self._masks)


def _log_odds(chances: Array) -> Array:
    return np.log(chances) - np.log1p(-chances)

"""For each feature, the commonest features of each kind among the visits that have it, against the other visits."""

import math
from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy.special import gammaln

from acuedge.arrays import Array
from acuedge_archive.report.selection import Selection

SHOWN = 5  # of each kind


@dataclass(frozen=True, slots=True)
class Enriched:
    column: int
    both: int  # visits with the chosen feature and this one
    chosen: int  # visits with the chosen feature for which this kind is recorded
    rest: float  # this one's share of the other visits for which it is
    odds_ratio: float
    q: float  # two-sided Fisher's test, after Benjamini and Hochberg's correction over all features


class Enrichment:
    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._recorded = selection.table.T @ selection.recorded.astype(np.int32)  # features by kinds
        self._totals = selection.recorded.sum(axis=0)[selection.kinds]
        self._log_factorials = gammaln(np.arange(selection.table.shape[0] + 1) + 1.0)

    def of(self, column: int) -> list[Enriched]:
        """By kind, the commonest first. A feature that never meets the chosen one counts as tested, with p = 1."""
        selection, together = self._selection, self._selection.together
        row = slice(together.indptr[column], together.indptr[column + 1])
        other = together.indices[row] != column
        others, both = together.indices[row][other].astype(np.int64), together.data[row][other].astype(np.int64)
        kinds, totals, counts = selection.kinds[others], self._totals[others], selection.counts[others].astype(np.int64)
        chosen = self._recorded[column, kinds].astype(np.int64)
        fisher(both, chosen, counts, totals, self._log_factorials, p := np.empty(len(both)))
        q = corrected(p, len(selection.features) - 1)
        order = np.lexsort((others, -both, kinds))
        places = np.arange(len(order)) - np.searchsorted(kinds[order], kinds[order])
        kept = order[(places < SHOWN) & (both[order] > 1)]
        cells = np.array([both, chosen - both, counts - both, totals - chosen - counts + both])[:, kept]
        a, b, c, d = cells + 0.5 * (cells == 0).any(axis=0)
        rest = cells[2] / np.maximum(cells[2] + cells[3], 1)
        figures = others[kept], both[kept], chosen[kept], rest, a * d / (b * c), q[kept]
        return [Enriched(*each) for each in zip(*(figure.tolist() for figure in figures), strict=True)]


def corrected(p: Array, tests: int) -> Array:
    order, q = p.argsort()[::-1], np.empty(len(p))
    q[order] = np.minimum.accumulate(p[order] * tests / np.arange(len(p), 0, -1))
    return np.minimum(q, 1)


@njit(cache=True)
def fisher(both: Array, chosen: Array, counts: Array, totals: Array, log_factorials: Array, p: Array) -> None:
    """The chance of a table that is no likelier than the one seen. SciPy's takes one table at a time."""
    f = log_factorials
    for test in range(len(p)):
        m, k, n = chosen[test], counts[test], totals[test]
        margins, mode = f[m] + f[n - m] + f[k] + f[n - k] - f[n], (m + 1) * (k + 1) // (n + 2)
        a = both[test]
        seen, p[test] = margins - f[a] - f[m - a] - f[k - a] - f[n - m - k + a], 0.0
        for a, step in ((mode, -1), (mode + 1, 1)):
            while max(0, m + k - n) <= a <= min(m, k):
                chance = margins - f[a] - f[m - a] - f[k - a] - f[n - m - k + a]
                if chance < seen - 25:
                    break
                if chance <= seen + 1e-7:
                    p[test] += math.exp(chance)
                a += step

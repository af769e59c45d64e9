"""The frequent sets of items that may be themes, and the baskets that hold each."""

from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy.sparse import csr_array, vstack

from acuedge.arrays import Array

_BLOCK = 2_000  # sets that are extended at once


@dataclass(frozen=True)
class Candidates:
    members: Array  # a row for each: its items in order, then -1
    holders: csr_array  # candidates by baskets
    raised: dict[int, int]  # for each size that had too many sets, the count that those kept reach

    def only(self, kept: Array) -> "Candidates":
        return Candidates(self.members[kept], self.holders[kept], self.raised)


def frequent_sets(baskets: csr_array, weights: Array, sides: int, longest: int, least: int, most: int) -> Candidates:
    """Sets of 2 to `longest` items that `least` baskets hold; of each size, at most the `most` commonest.
    If `sides` is not 0, a set has an item below that number and an item from it on."""
    weighted = csr_array(baskets.multiply(weights[:, None].astype(np.int32)))
    roots = np.arange(sides or baskets.shape[1])
    members, holders = roots[:, None], csr_array(baskets.T)[roots]
    found = [(np.zeros((0, longest), np.int64), holders[:0])]
    raised = {}
    for size in range(2, longest + 1):
        parents, items, counts = _extensions(members[:, -1], holders, weighted, least)
        if len(counts) > most:
            least = raised[size] = int(np.partition(counts, -most - 1)[-most - 1]) + 1
            parents, items = parents[counts >= least], items[counts >= least]
        members, holders = np.column_stack([members[parents], items]), _narrowed(holders, baskets, parents, items)
        kept = np.flatnonzero(items >= sides)
        found.append((np.pad(members[kept], ((0, 0), (0, longest - size)), constant_values=-1), holders[kept]))
    members = np.concatenate([each for each, _ in found])
    candidates = Candidates(members, vstack([each for _, each in found], "csr"), raised)
    return candidates.only(members[:, 0].argsort(kind="stable"))


def _extensions(last: Array, holders: csr_array, weighted: csr_array, least: int) -> Array:
    """Three rows: a set, a later item that is frequent with it, and their count."""
    found = [np.zeros((3, 0), np.int64)]
    for start in range(0, len(last), _BLOCK):
        counts = (holders[start : start + _BLOCK] @ weighted).tocoo()
        kept = (counts.data >= least) & (counts.col > last[start + counts.row])
        found.append(np.stack([start + counts.row[kept], counts.col[kept], counts.data[kept]]))
    return np.concatenate(found, axis=1)


def _narrowed(holders: csr_array, baskets: csr_array, parents: Array, items: Array) -> csr_array:
    """For each parent, those of its baskets that hold the item."""
    present = np.zeros((baskets.shape[1], baskets.shape[0] // 8 + 1), np.uint8)
    rows, columns = baskets.nonzero()
    np.bitwise_or.at(present, (columns, rows >> 3), (1 << (rows & 7)).astype(np.uint8))
    starts = np.zeros(len(parents) + 1, np.int64)
    shared = holders.indptr.astype(np.int64), holders.indices.astype(np.int32, copy=False), present, parents.copy()
    _filter(*shared, items.copy(), starts, np.zeros(0, np.int32))
    _filter(*shared, items.copy(), starts, found := np.zeros(starts[-1], np.int32))
    return csr_array((np.ones(len(found), np.int8), found, starts.astype(np.int32)), (len(parents), baskets.shape[0]))


@njit(cache=True)
def _filter(
    first: Array, held: Array, present: Array, parents: Array, items: Array, starts: Array, found: Array
) -> None:
    """With `found` empty, it only counts."""
    for child in range(len(parents)):
        at = starts[child]
        for index in range(first[parents[child]], first[parents[child] + 1]):
            basket = held[index]
            if present[items[child], basket >> 3] >> (basket & 7) & 1:
                if len(found):
                    found[at] = basket
                at += 1
        starts[child + 1] = at

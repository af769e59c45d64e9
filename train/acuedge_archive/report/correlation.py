"""Pearson's correlation between features, which on columns of 0 and 1 is the phi coefficient."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage

from acuedge.arrays import Array
from acuedge_archive.report.selection import Selection

STRONG = 0.5
_FEWEST, _MOST = 30, 60  # features on the heat map
_CHANCE = 5  # visits; two rarer features are often perfectly correlated by chance
_BLOCK = 500


@dataclass(frozen=True)
class HeatMap:
    columns: Array  # like ones together
    phi: Array
    together: Array
    strong: int  # features that are strongly correlated with another, shown or not


def phi(selection: Selection, rows: Array, columns: Array) -> Array:
    """0 for a feature that every visit has."""
    total, counts = selection.table.shape[0], selection.counts.astype(float)
    spread = np.sqrt(np.maximum(counts * (total - counts), 1))
    both = selection.together[rows][:, columns].toarray().astype(float)
    return (total * both - np.outer(counts[rows], counts[columns])) / np.outer(spread[rows], spread[columns])


def heat_map(selection: Selection) -> HeatMap:
    """Features with a strong partner, the commonest first; and if those are few, the next strongest pairs."""
    columns, pairs, strong = selection.well_recorded, list[tuple[float, int, int]](), 0
    common = selection.counts[columns] >= min(_CHANCE, selection.table.shape[0] // 20)
    for start in range(0, len(columns), _BLOCK):
        rows = columns[start : start + _BLOCK]
        sizes = np.abs(phi(selection, rows, columns)) * (rows[:, None] != columns)
        strong += int((sizes.max(axis=1) >= STRONG).sum())
        sizes *= common & common[start : start + _BLOCK, None]
        pairs += zip(sizes.max(axis=1).tolist(), rows.tolist(), columns[sizes.argmax(axis=1)].tolist(), strict=True)
    shown: dict[int, None] = {}
    for size, *pair in sorted(pairs, key=lambda pair: (-min(pair[0], STRONG), max(pair[1:]))):
        if size and len(shown) < (_MOST - 1 if size >= STRONG else _FEWEST):
            shown |= dict.fromkeys(pair)
    order = np.array(list(shown), int)
    if len(order) > 2:
        distances = 1 - phi(selection, order, order)[np.triu_indices(len(order), 1)]
        order = order[leaves_list(linkage(distances.clip(0), "average", optimal_ordering=True))]
    return HeatMap(order, phi(selection, order, order), selection.together[order][:, order].toarray(), strong)

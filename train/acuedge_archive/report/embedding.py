"""Features as vectors, after Levy and Goldberg (2014), and visits on a plane by t-SNE."""

from dataclasses import dataclass

import numpy as np
from openTSNE import TSNE
from scipy.sparse import csr_array
from sklearn.manifold import smacof
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from acuedge.arrays import Array
from acuedge.batches import cores
from acuedge_archive.report.selection import Selection

DIMENSIONS, PAIRS, NEIGHBOURS = 300, 50, 5
MOST_VISITS = 10_000  # on the map; more dots would only hide each other
_SETTLED = 10  # visits; the vector of a rarer feature only repeats the few visits that have it
_BLOCK = 500


@dataclass(frozen=True)
class Embedding:
    columns: Array
    vectors: Array  # of length 1, a row for each of `columns`
    neighbours: dict[int, list[int]]  # by column, the nearest first
    pairs: list[tuple[int, int, float]]  # the closest columns, with their cosine
    places: dict[int, list[float]]  # of those columns, on a plane


def embed(selection: Selection) -> Embedding:
    """The truncated SVD of the positive pointwise mutual information, with no shift and an empty diagonal."""
    columns = selection.well_recorded
    pairs = selection.together[columns][:, columns].astype(float).tocoo()
    pairs.data[pairs.row == pairs.col] = 0
    pairs.eliminate_zeros()
    sums = pairs.sum(axis=1)
    pairs.data = np.maximum(np.log(pairs.data * sums.sum() / (sums[pairs.row] * sums[pairs.col])), 0)
    pairs.eliminate_zeros()
    if not pairs.nnz:
        return Embedding(columns, np.zeros((len(columns), 0)), {}, [], {})
    left, values, _ = randomized_svd(csr_array(pairs, dtype=np.float32), DIMENSIONS, n_iter=4, random_state=0)
    vectors = normalize((left * np.sqrt(values))[:, values > 1e-5 * values[0]])
    common = np.flatnonzero(selection.counts[columns] >= min(_SETTLED, selection.table.shape[0] // 50))
    neighbours, closest = {}, set[tuple[float, int, int]]()
    for start in range(0, len(columns) if len(common) > 1 else 0, _BLOCK):
        cosines = vectors[start : start + _BLOCK] @ vectors[common].T
        for row, near in enumerate(cosines, start):
            best = [at for at in (-near).argsort()[: PAIRS + 1].tolist() if common[at] != row and near[at] > 0]
            neighbours[int(columns[row])] = columns[common[best[:NEIGHBOURS]]].tolist()
            if row in common:
                closest.update((-round(near.item(at), 4), row, common.item(at)) for at in best if common[at] > row)
    chosen = sorted(closest)[:PAIRS]
    rows = sorted({row for _, *pair in chosen for row in pair})
    named = [(int(columns[first]), int(columns[second]), -cosine) for cosine, first, second in chosen]
    places = dict(zip(columns[rows].tolist(), _scaled(vectors[rows]).tolist(), strict=True)) if rows else {}
    return Embedding(columns, vectors, neighbours, named, places)


def _scaled(vectors: Array) -> Array:
    """Multidimensional scaling."""
    distances = (1 - vectors.astype(float) @ vectors.T).clip(1e-6)
    distances = (distances + distances.T) / 2 * (1 - np.eye(len(vectors)))
    return _in_square(smacof(distances, n_init=4, eps=1e-6, random_state=0)[0])


def map_of_visits(selection: Selection, without: int | None) -> tuple[Array, Array]:
    """Rows of the table, and their places. The kind that colours the map stays out of it, or it would draw itself."""
    columns = selection.well_recorded[selection.kinds[selection.well_recorded] != without]
    table = selection.table[:, columns if len(columns) > 1 else selection.well_recorded]
    random = np.random.default_rng(0)
    rows = random.permutation(np.flatnonzero(table.sum(axis=1)))[:MOST_VISITS]  # the order tells nothing of a patient
    if len(rows) < 10 or table.shape[1] < 2:
        return rows[:0], np.zeros((0, 2))
    left, values, _ = randomized_svd(normalize(table[rows].astype(np.float32)), 50, random_state=0)
    reduced = left * values + random.normal(0, 1e-4, left.shape)  # like visits would otherwise coincide
    tsne = TSNE(
        perplexity=min(30, (len(rows) - 1) / 3), neighbors="exact", negative_gradient_method="bh",
        early_exaggeration_iter=125, n_iter=375, n_jobs=cores(), random_state=0,
    )  # fmt: skip
    return rows, _in_square(np.asarray(tsne.fit(reduced)))


def _in_square(places: Array) -> Array:
    low, high = places.min(axis=0), places.max(axis=0)
    return ((places - (low + high) / 2) / max((high - low).max(), 1e-9) + 0.5).round(3)

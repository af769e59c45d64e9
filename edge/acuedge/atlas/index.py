"""Which points the books list in words like a text's: BM25 over short runs of characters and of words."""

import re
from collections.abc import Mapping
from functools import cache
from itertools import pairwise

import numpy as np

from acuedge.arrays import Array
from acuedge_assets import ATLAS

INDEX = ATLAS / "indications.npz"
_RUNS = re.compile(r"[\u3400-\U0003ffff]+|[a-z]{3,}")
_ENTRY = np.dtype([("column", np.int32), ("weight", np.float32)])
STEM = 6  # letters
FILLERS = frozenset({"the", "and", "with", "that", "from", "for", "have", "has", "been"})


def grams(text: str) -> list[str]:
    """Of a normalised text: each run of up to three characters, and each word's stem, alone and with the next."""
    found, stems = [], []
    for run in _RUNS.findall(text):
        if not run.isascii():
            found += [run[at : at + size] for size in (1, 2, 3) for at in range(len(run) - size + 1)]
        elif run not in FILLERS:
            stems.append(run.removesuffix("s")[:STEM])
    return found + stems + [" ".join(sorted(pair)) for pair in pairwise(stems)]


class PointIndex:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        """`acuedge train evidence` writes the arrays: for each gram, a run of point numbers and their weights."""
        self.points, names = (arrays[name].tobytes().decode().split("\n") for name in ("points", "grams"))
        self._rows = dict(zip(names, range(len(names)), strict=True))
        self._starts = (arrays["starts"].astype(np.int64) * _ENTRY.itemsize).data
        entries = np.empty(len(columns := arrays["columns"]), _ENTRY)
        entries["column"], entries["weight"] = columns, arrays["weights"]
        self._entries = entries.tobytes()

    @classmethod
    @cache
    def shipped(cls) -> "PointIndex":
        with np.load(INDEX) as arrays:
            return cls(arrays)

    def table(self) -> dict[str, list[float]]:
        """For each gram: a place in `points`, its weight, the next place, and so on."""
        runs = (np.frombuffer(self._entries[start:end], _ENTRY).tolist() for start, end in pairwise(self._starts))
        return {gram: [round(x, 3) for entry in run for x in entry] for gram, run in zip(self._rows, runs, strict=True)}

    def search(self, text: str) -> tuple[Array, float]:
        """A score for each of `points`, and the share of the text's grams that the books use."""
        wanted = dict.fromkeys(grams(text))
        rows = [self._rows[gram] for gram in wanted if gram in self._rows]
        starts, entries = self._starts, self._entries  # joining bytes is several times as fast as joining arrays
        found = np.frombuffer(b"".join([entries[starts[row] : starts[row + 1]] for row in rows]), _ENTRY)
        return np.bincount(found["column"], found["weight"], len(self.points)), len(rows) / max(len(wanted), 1)

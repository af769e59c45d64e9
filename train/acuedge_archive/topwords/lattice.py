"""Every place where a candidate word occurs in a corpus."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import chain, count

import numpy as np

from acuedge.arrays import Array

LONGEST = 24  # units; the probabilities within a longer word could leave the range of a float
_UNIT = r"[a-z0-9]+(?:(?:(?<=\d)[.:/](?=\d)|'(?=[a-z]))[a-z0-9]+)*%?|[^\W_]"
UNITS = re.compile(_UNIT)  # a character, or a whole Latin word, or a number with its unit
# Scoring takes the square of a segment's length, so a text without punctuation is cut every 256 units.
SEGMENTS = re.compile(rf"(?:{_UNIT})(?:(?:(?<=[a-z0-9]) (?=[a-z0-9]))?(?:{_UNIT})){{0,255}}")


@dataclass(frozen=True)
class Lattice:
    """Positions count units through all the segments. An edge is one occurrence of one word."""

    starts: Array  # of each segment, and the end of the last
    weights: Array  # how often each segment occurs
    first_edge: Array  # at each position; edges are in the order of their starts, the shortest first
    edge_word: Array
    edge_size: Array
    sizes: Array  # of each word, in units
    counts: Array  # of each word, as a substring
    preloaded: Array  # of each word
    places: Array  # where each word first occurs
    units: Array  # at each position, an index into `names`
    names: list[str]

    @property
    def edges(self) -> tuple[Array, Array, Array, Array, Array]:
        return self.starts, self.weights, self.first_edge, self.edge_word, self.edge_size

    def spell(self, word: int) -> str:
        start = self.places.item(word)
        parts = [self.names[unit] for unit in self.units[start : start + self.sizes.item(word)].tolist()]
        text = parts[0]
        for part in parts[1:]:
            text += " " + part if text[-1].isascii() and part.isascii() and text[-1] != "%" else part
        return text


def lattice_of(segments: Mapping[str, int], preloaded: Collection[str], longest: int, least: int) -> Lattice:
    """The candidates are single units, runs of up to `longest` units seen `least` times, and the preloaded words.
    Only a run that can still become one is extended. Preloaded words ride along as segments that occur zero times."""
    given = [word for word in preloaded if SEGMENTS.fullmatch(word) and len(UNITS.findall(word)) <= LONGEST]
    numbers = defaultdict[str, int](count(-1).__next__)
    ends = [""]  # numbered -1
    numbers[""]
    marked = chain.from_iterable(UNITS.findall(text) + ends for text in chain(segments, given))
    stream = np.fromiter(map(numbers.__getitem__, marked), np.int32)
    lengths = np.diff(np.flatnonzero(stream < 0), prepend=-1) - 1
    units, starts = stream[stream >= 0], np.concatenate([[0], lengths.cumsum()])
    weights = np.fromiter(segments.values(), np.float64)
    real = starts[len(segments)]
    weight = np.repeat(np.concatenate([weights, np.zeros(len(given))]), lengths)
    room = (np.repeat(starts[1:], lengths) - np.arange(len(units))).astype(np.int16)

    at = np.concatenate([np.arange(real), starts[len(segments) : -1]]).astype(np.int32)
    runs, levels, words, total = np.zeros(len(at), np.int64), [], [], 0
    for size in range(1, LONGEST + 1):
        _, first, runs = np.unique(runs * len(numbers) + units[at + size - 1], return_index=True, return_inverse=True)
        counts = np.bincount(runs, weight[at], len(first))
        begun, whole = np.zeros((2, len(first)), bool)
        begun[runs[at >= real]] = whole[runs[(at >= real) & (room[at] == size)]] = True
        frequent = (counts >= least) & (size <= longest)
        kept = (counts > 0) & (frequent | whole | (size == 1))
        edges = kept[runs] & (at < real)
        levels.append((at[edges], (total + kept.cumsum() - 1).astype(np.int32)[runs[edges]]))
        words.append((np.full(kept.sum(), size, np.int8), counts[kept], whole[kept], at[first[kept]]))
        total += int(kept.sum())
        growing = ((frequent & (size < longest)) | (begun & (counts > 0)))[runs] & (room[at] > size)
        at, runs = at[growing], runs[growing]
        if not len(at):
            break

    sizes, counts, whole, places = map(np.concatenate, zip(*words, strict=True))
    positions, edge_word = map(np.concatenate, zip(*levels, strict=True))
    edge_word = edge_word[positions.argsort(kind="stable")]
    first_edge = np.concatenate([[0], np.bincount(positions, minlength=real).cumsum()])
    return Lattice(
        starts[: len(segments) + 1], weights, first_edge, edge_word, sizes[edge_word],
        sizes, counts, whole, places, units, list(numbers)[1:],
    )  # fmt: skip

"""Running the text model over a text of any length."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TypeVar

import numpy as np

from acuedge.arrays import Array
from acuedge.runtime.bundle import Model
from acuedge.text.tokenizer import PAD, Tokenizer

OVERLAP = 16  # tokens, so that no phrase is cut in every window that holds it
_ANYWHERE = ("conditions", "patterns", "organs", "complaint", "emergency")  # true of a text if true of any window
Scores = dict[str, Array]
Label = TypeVar("Label")


class Encoder:
    def __init__(self, model: Model) -> None:
        self.labels: dict[str, list[str]] = model.about["labels"]
        self.token_labels: dict[str, list[str]] = model.about.get("token_labels", {})
        self._lengths: list[int] = model.about["lengths"]
        self._tokenizer = Tokenizer(model.about["vocabulary"])
        self._runner = model.runner

    def read(self, text: str) -> Scores:
        """Each head's probabilities, for a normalised text. `tags` has a row for each of the tokenizer's words, and
        `terms` has each word's likeliest term and its probability."""
        ids, firsts = self._tokenizer.locate(text)
        scores = self._window(ids) if len(ids) <= self._lengths[-1] else self._windows(ids)
        if len(ids) > len(firsts):  # a word is labelled by its first piece
            scores |= {head: scores[head][firsts] for head in self.token_labels}
        return scores

    def _window(self, ids: list[int]) -> Scores:
        outputs = self._runner.run({"ids": padded(ids, self._lengths)})
        return {head: outputs[head][0] for head in self.labels} | {
            head: outputs[head][0, : len(ids)] for head in self.token_labels
        }

    def _windows(self, ids: list[int]) -> Scores:
        cuts = windows(len(ids), self._lengths[-1])
        parts = [self._window(ids[window]) for window, _ in cuts]
        stacked = {head: np.stack([part[head] for part in parts]) for head in self.labels}
        stacked["conditions"] *= stacked["complaint"]
        weights = stacked["complaint"][:, 0] + 1e-6
        return {
            head: scores.max(axis=0) if head in _ANYWHERE else np.average(scores, axis=0, weights=weights)
            for head, scores in stacked.items()
        } | {
            head: np.concatenate([part[head][kept] for part, (_, kept) in zip(parts, cuts, strict=True)])
            for head in self.token_labels
        }


def windows(count: int, longest: int) -> list[tuple[slice, slice]]:
    """Overlapping windows over `count` tokens, each with the part of it whose tokens it sees best."""
    starts = [*range(0, count - longest, longest - OVERLAP), max(count - longest, 0)]
    edges = [0, *((start + longest + following) // 2 for start, following in pairwise(starts)), count]
    return [
        (slice(start, start + longest), slice(first - start, last - start))
        for start, (first, last) in zip(starts, pairwise(edges), strict=True)
    ]


def padded(ids: list[int], lengths: list[int]) -> Array:
    """A batch of one, at the shortest of the model's lengths that holds it."""
    length = next(length for length in lengths if length >= len(ids))
    return np.array([ids + [PAD] * (length - len(ids))], np.int32)


def above(scores: Array, labels: Sequence[Label], least: float) -> list[tuple[Label, float]]:
    """The labels that score more than `least`, the best first."""
    best = sorted((scores > least).nonzero()[0].tolist(), key=scores.item, reverse=True)
    return [(labels[index], round(scores.item(index), 4)) for index in best]

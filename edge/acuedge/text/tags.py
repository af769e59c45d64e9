"""Spans as one tag a word: a span's Beginning, Inside and End, a Single-word span, or Outside."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from acuedge.arrays import Array

Tagged = tuple[int, int, str]  # first word, last word + 1, kind


def tags_for(kinds: Sequence[str]) -> list[str]:
    return ["O", *(f"{place}-{kind}" for kind in kinds for place in "BIES")]


def span_f1(truth: Sequence[Sequence[Tagged]], found: Sequence[Sequence[Tagged]]) -> float | None:
    """Over several texts. A span counts if both its ends and its kind are right."""
    true, given = ({(index, *span) for index, spans in enumerate(each) for span in spans} for each in (truth, found))
    return 2 * len(true & given) / (len(true) + len(given)) if true else None


class TagDecoder:
    def __init__(self, tags: Sequence[str]) -> None:
        """The first tag is `O`."""
        self._tags = tags
        self._allowed = {
            (i, j)
            for i, first in enumerate(tags)
            for j, second in enumerate(tags)
            if (second[0] in "IE" and first[1:] == second[1:] if first[0] in "BI" else second[0] in "OBS")
        }
        self._steps = np.full((len(tags), len(tags)), -np.inf, np.float32)
        self._steps[tuple(zip(*self._allowed, strict=True))] = 0

    def spans(self, probabilities: Array) -> list[Tagged]:
        """From one row a word, by the likeliest sequence of tags in which every span is whole."""
        path = probabilities.argmax(axis=1).tolist()
        if not self._allowed.issuperset(pairwise([0, *path, 0])):
            path = self._viterbi(np.log(probabilities + 1e-9))
        spans, first = [], 0
        for index, tag in enumerate(map(self._tags.__getitem__, path)):
            if tag[0] in "BS":
                first = index
            if tag[0] in "ES":
                spans.append((first, index + 1, tag[2:]))
        return spans

    def _viterbi(self, scores: Array) -> list[int]:
        best = np.empty_like(scores)
        best[0] = self._steps[0] + scores[0]
        for index in range(1, len(scores)):
            best[index] = (best[index - 1, :, None] + self._steps).max(axis=0) + scores[index]
        path = [0]
        for row in best[::-1]:
            path.append(int((row + self._steps[:, path[-1]]).argmax()))
        return path[:0:-1]

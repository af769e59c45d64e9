"""Sums over every way to cut each segment into words, compiled by Numba.

A reader walks a segment from left to right, and takes each edge with the probability that its word comes next, given
the rest of the segment. Those are ratios of the backward sums, so they never underflow as the sums would."""

import math

import numpy as np
from numba import njit

from acuedge.arrays import Array

_MOST = 257  # a segment's positions, with its end


@njit(cache=True)
def expect(
    starts: Array, weights: Array, first_edge: Array, edge_word: Array, edge_size: Array,
    theta: Array, steps: Array, cuts: Array, counts: Array,
) -> float:  # fmt: skip
    """The log-likelihood. Fills in each edge's probability (`steps`), the probability of a boundary before each
    position (`cuts`), and each word's expected number of uses."""
    likelihood = 0.0
    for segment in range(len(weights)):
        start, end, weight = starts[segment], starts[segment + 1], weights[segment]
        for at in range(end - 1, start - 1, -1):
            total, ratio, size = 0.0, 1.0, 1
            for edge in range(first_edge[at], first_edge[at + 1]):
                while size < edge_size[edge]:
                    ratio *= cuts[at + size]  # until the walk, backward[i + 1] / backward[i]
                    size += 1
                steps[edge] = theta[edge_word[edge]] * ratio
                total += steps[edge]
            cuts[at] = 1 / total
            for edge in range(first_edge[at], first_edge[at + 1]):
                steps[edge] *= cuts[at]
            likelihood += weight * math.log(total)
        for at in range(start, end):
            cuts[at] = 1.0 if at == start else 0.0
        for at in range(start, end):
            for edge in range(first_edge[at], first_edge[at + 1]):
                taken = cuts[at] * steps[edge]
                counts[edge_word[edge]] += weight * taken
                if at + edge_size[edge] < end:
                    cuts[at + edge_size[edge]] += taken
    return likelihood


@njit(cache=True)
def score(
    starts: Array, weights: Array, first_edge: Array, edge_word: Array, edge_size: Array, steps: Array, scores: Array
) -> None:
    """Adds the log-likelihood that is lost without each word of several units, by walking again without its edges."""
    seen, reached = np.zeros(len(scores)), np.zeros(_MOST)
    for segment in range(len(weights)):
        start, end = starts[segment], starts[segment + 1]
        for own in range(first_edge[start], first_edge[end]):
            word = edge_word[own]
            if edge_size[own] == 1 or steps[own] == 0 or seen[word] == segment + 1:
                continue
            seen[word] = segment + 1
            for at in range(end - start + 1):
                reached[at] = 1.0 if at == 0 else 0.0
            for at in range(end - start):
                for edge in range(first_edge[start + at], first_edge[start + at + 1]):
                    if edge_word[edge] != word:
                        reached[at + edge_size[edge]] += reached[at] * steps[edge]
            scores[word] -= weights[segment] * math.log(reached[end - start] + 1e-300)


@njit(cache=True)
def choose(
    starts: Array, first_edge: Array, edge_word: Array, edge_size: Array, steps: Array, cuts: Array, chosen: Array
) -> None:
    """Writes each word of the segmentation at its position. A boundary stands where its probability is at least a
    half; if that leaves a piece that is no word, the segment takes its likeliest path."""
    best, likeliest, bounded = np.zeros(_MOST), np.zeros(_MOST), np.zeros(_MOST)
    for segment in range(len(starts) - 1):
        start, end = starts[segment], starts[segment + 1]
        boundary, whole = end, True
        for at in range(end - 1, start - 1, -1):
            here = at - start
            best[here], likeliest[here], bounded[here] = -1.0, first_edge[at], -1
            for edge in range(first_edge[at], first_edge[at + 1]):
                after = at + edge_size[edge]
                value = steps[edge] * (best[after - start] if after < end else 1.0)
                if value > best[here]:
                    best[here], likeliest[here] = value, edge
                if after == boundary and steps[edge] > 0:
                    bounded[here] = edge
            if cuts[at] >= 0.5:
                boundary, whole = at, whole and bounded[here] >= 0
        at = start
        while at < end:
            edge = int(bounded[at - start] if whole else likeliest[at - start])
            chosen[at] = edge_word[edge]
            at += edge_size[edge]

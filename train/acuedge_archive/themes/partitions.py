"""Sums over every way to split each basket into themes, compiled by Numba.

A basket's items are bits. Its themes are taken in the order of their first items, and a state is the set of items
that are still free and that a later theme could use. A theme's weight is its odds over the odds of its items alone,
so an item that stays alone costs nothing. Past a budget, only the most promising states go on."""

import math

import numpy as np
from numba import njit

from acuedge.arrays import Array

LARGEST = 62  # items in a basket
_BUDGET = 30_000  # trials of a theme in a state, for one basket
_NARROWEST, _WIDEST = 8, 2_048  # states


@njit(cache=True)
def bit_masks(first_item: Array, items: Array, first_theme: Array, themes: Array, members: Array, masks: Array) -> None:
    """For each theme of each basket, which of the basket's items it holds."""
    for basket in range(len(first_item) - 1):
        for index in range(first_theme[basket], first_theme[basket + 1]):
            member = 0
            for at in range(first_item[basket], first_item[basket + 1]):
                if member < members.shape[1] and items[at] == members[themes[index], member]:
                    masks[index] |= 1 << (at - first_item[basket])
                    member += 1


@njit(cache=True, nogil=True)
def expect(
    baskets: Array, first_theme: Array, themes: Array, masks: Array, weights: Array, shares: Array,
    posteriors: Array, log_sums: Array, cut: Array,
) -> None:  # fmt: skip
    """For each of `baskets`: the probability of each of its themes, the log of its partitions' total weight, and
    whether states were left out. `shares` is a theme's weight for each of its items."""
    most = _BUDGET + _WIDEST * (LARGEST + 1)
    for basket in baskets:
        most = max(most, _NARROWEST * (first_theme[basket + 1] - first_theme[basket] + LARGEST + 1))
    forward, backward, promise, factors = np.empty(most), np.empty(most), np.empty(most), np.empty(most)
    states, homes, edges = np.empty(most, np.int64), np.empty(most, np.int64), np.empty((most, 3), np.int64)
    slots = np.zeros(4 * most, np.int64)  # a hash table of one level's states, each of which knows its home there
    groups, usable = np.empty(LARGEST + 1, np.int64), np.empty(LARGEST + 1, np.int64)
    for basket in baskets:
        start, end = first_theme[basket], first_theme[basket + 1]
        levels = 0
        for index in range(start, end):
            posteriors[index] = 0
            if index == start or masks[index] & -masks[index] != masks[index - 1] & -masks[index - 1]:
                groups[levels] = index
                levels += 1
        groups[levels], usable[levels] = end, 0
        for level in range(levels - 1, -1, -1):
            usable[level] = usable[level + 1]
            for index in range(groups[level], groups[level + 1]):
                usable[level] |= masks[index]
        width = min(max(_BUDGET // (end - start + 1), _NARROWEST), _WIDEST)
        states[0], forward[0], promise[0] = usable[0], 1.0, 1.0
        low, high, used, least, scale, log_sum, cut[basket] = 0, 1, 0, 0.0, 1.0, 0.0, False
        for level in range(levels):
            top, bit, room = high, masks[groups[level]] & -masks[groups[level]], width
            spread = 16
            while spread < 2 * min(high - low, width) * (groups[level + 1] - groups[level] + 1):
                spread *= 2
            for state in range(low, high):
                if promise[state] < least or room == 0:
                    cut[basket] = True
                    continue
                room -= 1
                free = states[state]
                for index in range(groups[level] - 1, groups[level + 1] if free & bit else groups[level]):
                    alone = index < groups[level]
                    mask = 0 if alone else masks[index]
                    if mask & ~free:
                        continue
                    rest = free & ~mask & usable[level + 1]
                    slot = (rest * 0x2545F4914F6CDD1D >> 40) & (spread - 1)
                    while high <= slots[slot] < top and homes[slots[slot]] == slot and states[slots[slot]] != rest:
                        slot = (slot + 1) & (spread - 1)
                    if not (high <= slots[slot] < top and homes[slots[slot]] == slot):
                        slots[slot], states[top], forward[top], homes[top] = top, rest, 0.0, slot
                        top += 1
                    factors[used] = scale if alone else scale * weights[themes[index]]
                    forward[slots[slot]] += forward[state] * factors[used]
                    edges[used, 0], edges[used, 1], edges[used, 2] = state, slots[slot], -1 if alone else index
                    used += 1
            low, high, total, least = high, top, 0.0, 0.0
            for state in range(low, high):
                total += forward[state]
                promise[state] = forward[state]
            scale = 1 / total
            log_sum += math.log(total)
            if high - low > width:
                least = _promising(states, promise, low, high, width, masks, themes, shares, groups[level + 1], end)
        for state in range(high):
            backward[state] = scale if state >= low else 0.0
        for edge in range(used - 1, -1, -1):
            onward = factors[edge] * backward[edges[edge, 1]]
            backward[edges[edge, 0]] += onward
            if edges[edge, 2] >= 0:
                posteriors[edges[edge, 2]] += forward[edges[edge, 0]] * onward
        log_sums[basket] = log_sum


@njit(cache=True, nogil=True)
def _promising(
    states: Array, promise: Array, low: int, high: int, width: int,
    masks: Array, themes: Array, shares: Array, start: int, end: int,
) -> float:  # fmt: skip
    """Credits each state with the best that its free items could still gain, and gives a promise that at most
    `width` of them pass, unless they tie."""
    gains = np.empty(LARGEST)
    for bit in range(LARGEST):
        gains[bit] = 1.0
    for index in range(start, end):
        mask, bit = masks[index] if shares[themes[index]] > 1 else 0, 0
        while mask:
            if mask & 1:
                gains[bit] = max(gains[bit], shares[themes[index]])
            mask, bit = mask >> 1, bit + 1
    best = 0.0
    for state in range(low, high):
        free, bit = states[state], 0
        while free:
            promise[state] *= gains[bit] if free & 1 else 1.0
            free, bit = free >> 1, bit + 1
        best = max(best, promise[state])
    passes, fails = best, best * 1e-12
    for _ in range(12):
        middle, count = math.sqrt(passes) * math.sqrt(fails), 0
        for state in range(low, high):
            count += promise[state] >= middle
        passes, fails = (middle, fails) if count <= width else (passes, middle)
    return passes

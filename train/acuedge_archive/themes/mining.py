"""From baskets of items to the themes that explain them."""

import math
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
from scipy.sparse import csr_array

from acuedge.arrays import Array
from acuedge.batches import progress
from acuedge.errors import InputError
from acuedge_archive.kinds import TREATMENTS, kind_of
from acuedge_archive.themes.candidates import frequent_sets
from acuedge_archive.themes.model import ThemeModel
from acuedge_archive.themes.partitions import LARGEST

_FEWEST = 3  # baskets that hold a theme, whatever the support
_LONGEST = 12
_SETTLED, _PASSES = 1e-6, 60  # the relative gain in log-likelihood that ends a fit; the most passes of one


@dataclass(frozen=True, slots=True)
class Theme:
    items: tuple[str, ...]  # as kind:name, the treatments last
    count: int  # baskets that hold all of them
    score: float  # the log-likelihood that is lost without it
    probability: float  # that a basket picks it
    lift: float | None  # how many times as often its treatments are given with its other items as overall


@dataclass(frozen=True)
class Themes:
    themes: tuple[Theme, ...]  # the most significant first
    baskets: int
    least: int  # the baskets that a candidate needs
    candidates: int
    cross: bool  # whether every theme joins findings to treatments
    too_large: int  # baskets left out
    raised: dict[int, int]  # for each size that had too many candidates, the baskets that those kept needed
    approximated: int  # baskets whose least likely partitions were left out of the final sums


def find_themes(
    baskets: Iterable[Collection[str]], *, cross: bool = True, longest: int = 6, support: float = 0.001,
    largest: int = 30, candidates: int = 20_000,
) -> Themes:  # fmt: skip
    """Items are `kind:name`. With `cross`, a theme holds a treatment and a finding, if the baskets have both.
    A theme has up to `longest` items, and a basket up to `largest`. `candidates` bounds those of each size."""
    if not (2 <= longest <= _LONGEST and 2 <= largest <= LARGEST and 0 <= support <= 1):
        raise InputError(
            f"expected themes of 2 to {_LONGEST} items, baskets of 2 to {LARGEST}, and a support from 0 to 1"
        )
    given = Counter(map(frozenset, baskets))
    distinct = Counter({basket: times for basket, times in given.items() if len(basket) <= largest})
    total = distinct.total()
    least = max(math.ceil(support * total), _FEWEST)
    names, matrix, weights = _numbered(distinct, least)
    findings = sum(kind_of(name) not in TREATMENTS for name in names)
    cross = cross and len({kind_of(name) in TREATMENTS for name in set().union(*distinct)}) == 2
    limits = total, least, 0, cross, given.total() - total
    if not names or (cross and findings in (0, len(names))):
        return Themes((), *limits, {}, 0)
    found = frequent_sets(matrix, weights, findings * cross, longest, least, candidates)
    tried, model = len(found.members), ThemeModel(matrix, weights, found)
    del found
    # The price of one parameter, and of having searched so many: the extended Bayesian information criterion
    scores = _prune(model, math.log(total) / 2 + math.log(max(tried, 1)))
    themes = sorted(_described(model, scores, names, matrix, weights), key=lambda each: (-each.score, each.items))
    return Themes(
        tuple(themes), total, least, tried, cross, limits[-1], model.candidates.raised, int(weights @ model.cut)
    )


def _numbered(baskets: Counter[frozenset[str]], least: int) -> tuple[list[str], csr_array, Array]:
    """The frequent items, findings first and then by rarity; and the distinct baskets of them, with their counts."""
    counts = Counter(chain.from_iterable(baskets.elements()))
    frequent = (name for name, times in counts.items() if times >= least)
    names = sorted(frequent, key=lambda name: (kind_of(name) in TREATMENTS, counts[name], name))
    numbers, merged = {name: number for number, name in enumerate(names)}, Counter[tuple[int, ...]]()
    for basket, times in baskets.items():
        merged[tuple(sorted(numbers[name] for name in basket if name in numbers))] += times
    rows = sorted(merged)
    items, starts = np.fromiter(chain.from_iterable(rows), np.int32), np.cumsum([0, *map(len, rows)], dtype=np.int32)
    matrix = csr_array((np.ones(len(items), np.int8), items, starts), (len(rows), len(names)))
    return names, matrix, np.array([merged[row] for row in rows], np.int64)


def _prune(model: ThemeModel, price: float) -> Array:
    """The scores of the themes that are worth `price`. Two themes may stand in for each other and both look weak, so
    each round drops only the weaker part of the weak ones."""
    before, passes = -math.inf, 0
    for _ in progress(count(), "Finding themes, pass"):
        likelihood, passes = model.expect(), passes + 1
        settled, before = likelihood - before <= _SETTLED * abs(likelihood) or passes >= _PASSES, likelihood
        if passes < 3:
            model.maximise()
            continue
        scores = model.scores()
        weak = np.flatnonzero(scores < price)
        if settled and not len(weak):
            break
        model.maximise()
        if len(weak):
            weakest = weak[scores[weak].argsort(kind="stable")[: math.ceil(len(weak) / 2)]]
            model.keep(np.delete(np.arange(len(scores)), weakest))
            before, passes = -math.inf, 0
    return scores


def _described(model: ThemeModel, scores: Array, names: list[str], matrix: csr_array, weights: Array) -> list[Theme]:
    holders = csr_array(matrix.T)

    def holding(items: list[int]) -> int:
        rows = np.concatenate([holders.indices[holders.indptr[item] : holders.indptr[item + 1]] for item in items])
        return int(weights[np.bincount(rows, minlength=len(weights)) == len(items)].sum())

    themes, counts = [], (model.candidates.holders @ weights).tolist()
    for members, times, score, chance in zip(model.candidates.members, counts, scores, model.theta, strict=True):
        items = [item for item in members.tolist()[::-1] if item >= 0]
        treatments = [item for item in items if kind_of(names[item]) in TREATMENTS]
        findings = [item for item in items if item not in treatments]
        lift = times * model.total / holding(findings) / holding(treatments) if findings and treatments else None
        named = tuple(names[item] for item in findings + treatments)
        themes.append(Theme(named, times, round(float(score), 3), round(float(chance), 6), lift and round(lift, 2)))
    return themes

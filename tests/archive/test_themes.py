import random
from itertools import combinations

import numpy as np
import pytest
from scipy.sparse import csr_array

from acuedge_archive import find_themes
from acuedge_archive.themes.candidates import frequent_sets
from acuedge_archive.themes.model import ThemeModel


def test_one_pass_gives_the_values_found_by_enumeration():
    baskets, weights = csr_array(np.int8([[1, 1, 1], [1, 1, 0], [0, 0, 1], [0, 0, 0]])), np.array([2, 3, 1, 4])
    pairs = frequent_sets(baskets, weights, 0, 2, 1, 10)
    model = ThemeModel(baskets, weights, pairs.only(np.flatnonzero((pairs.members != [0, 2]).any(axis=1))))
    model.alone, model.theta = np.array([0.2, 0.3, 0.1]), np.array([0.25, 0.05])
    assert model.expect() == pytest.approx(-20.456493)
    assert model.posteriors[:2] == pytest.approx([0.596413, 0.211883], abs=1e-6)
    model.maximise()
    assert [*model.alone, *model.theta] == pytest.approx([0.153690, 0.111314, 0.257623, 0.346310, 0.042377], abs=1e-6)


@pytest.fixture(scope="module")
def dense():
    return (np.random.default_rng(0).random((40, 9)) < 0.7).astype(np.int8)


def test_candidates_are_the_frequent_sets_that_cross(dense):
    found = frequent_sets(csr_array(dense), np.ones(40, int), 3, 4, 12, 1000)
    every = (items for size in (2, 3, 4) for items in combinations(range(9), size))
    wanted = {items for items in every if items[0] < 3 <= items[-1] and dense[:, items].all(axis=1).sum() >= 12}
    assert {tuple(row[row >= 0]) for row in found.members} == wanted


def test_the_likelihood_sums_every_partition(dense):
    baskets, weights = csr_array(dense), np.ones(40, int)
    model = ThemeModel(baskets, weights, frequent_sets(baskets, weights, 0, 3, 14, 1000))
    theta = {frozenset(row[row >= 0]): each for row, each in zip(model.candidates.members, model.theta, strict=True)}
    theta |= {frozenset([item]): each for item, each in enumerate(model.alone)}

    def ways(rest):
        fitting = (theme for theme in theta if min(rest) in theme and theme <= rest)
        return sum(theta[theme] / (1 - theta[theme]) * ways(rest - theme) for theme in fitting) if rest else 1

    nothing = 40 * np.log1p(-np.array(list(theta.values()))).sum()
    assert model.expect() == pytest.approx(nothing + sum(np.log(ways(frozenset(row.nonzero()[0]))) for row in dense))
    assert not model.cut.any()


@pytest.mark.parametrize("seed, noise", [(0, 0.03), (1, 0.03), (2, 0.1), (3, 0)])
def test_planted_themes_are_recovered_exactly(seed, noise):
    chance, items = random.Random(seed), {kind: [f"{kind}:{n}" for n in range(40)] for kind in ("symptom", "herb")}
    every = items["symptom"] + items["herb"]
    sizes = [["symptom"] * chance.randint(1, 2) + ["herb"] * chance.randint(1, 4) for _ in range(8)]
    planted = {frozenset(items[kind].pop() for kind in kinds): chance.uniform(0.03, 0.3) for kinds in sizes}
    baskets = [
        {item for theme, theta in planted.items() if chance.random() < theta for item in sorted(theme)}
        | {item for item in every if chance.random() < noise}
        for _ in range(2000)
    ]
    found = find_themes(baskets)
    assert {frozenset(each.items): each.probability for each in found.themes} == pytest.approx(planted, abs=0.03)


def test_a_herb_pair_is_a_theme_only_when_asked():
    chance = random.Random(0)
    baskets = [
        ["herb:a", "herb:b"] * (chance.random() < 0.3) + ["symptom:x"] * (chance.random() < 0.3) for _ in range(999)
    ]
    assert [each.items for each in find_themes(baskets, cross=False).themes] == [("herb:b", "herb:a")]
    assert all(each.lift == pytest.approx(1, abs=0.2) for each in find_themes(baskets).themes)


def test_dense_baskets_say_what_was_limited():
    chance, items = random.Random(0), [f"{kind}:{n}" for kind in ("symptom", "herb") for n in range(16)]
    found = find_themes([chance.sample(items, 22) for _ in range(200)] + [items], candidates=300)
    assert found.too_large == 1 and found.candidates <= 5 * 300 and found.raised[2] > found.least


@pytest.mark.parametrize("baskets", [[], [[]] * 9, [["herb:a"]] * 9, [["herb:a", f"symptom:{n}"] for n in range(9)]])
def test_baskets_without_themes_have_none(baskets):
    assert find_themes(baskets).themes == ()

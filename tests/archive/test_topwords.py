import json
import random

import numpy as np
import pytest

from acuedge.text.normalise import normalise
from acuedge_archive import discover_words
from acuedge_archive.topwords.discovery import WordModel
from acuedge_archive.topwords.lattice import lattice_of


def test_one_pass_gives_the_values_found_by_enumeration():
    model = WordModel(lattice := lattice_of({"甲乙丙": 2, "甲乙甲乙": 1}, [], 2, 2))
    names = [lattice.spell(word) for word in range(len(lattice.sizes))]
    order = [names.index(word) for word in ("甲", "乙", "丙", "甲乙", "乙丙")]
    model.theta[order] = 0.3, 0.2, 0.1, 0.25, 0.15
    assert model.expect() == pytest.approx(-7.496410)
    assert model.cuts == pytest.approx([1, 0.671053, 0.407895, 1, 0.193548, 1, 0.193548], abs=1e-6)
    assert model.counts[order] == pytest.approx([1.729202, 0.544992, 0.815789, 2.270798, 1.184211], abs=1e-6)
    assert model.scores()[order[3:]] == pytest.approx([4.082271, 1.793492], abs=1e-6)


@pytest.fixture(scope="module")
def planted():
    chance = random.Random(0)
    characters = [chr(0x4E00 + 7 * n) for n in range(300)]
    words = [normalise("".join(chance.sample(characters, chance.randint(2, 4)))) for _ in range(200)]
    return set(words), [chance.choices(words, k=4) for _ in range(1500)]


def test_planted_words_come_first_and_cut_the_text(planted):
    words, sentences = planted
    found = discover_words(["".join(sentence) for sentence in sentences])
    assert {each.word for each in found.words[:200]} == words
    assert np.mean([found.pieces("".join(sentence)) == sentence for sentence in sentences]) > 0.9


def test_a_long_text_without_punctuation_has_finite_scores(planted):
    words, sentences = planted
    found = discover_words(["".join(word for sentence in sentences for word in sentence)])
    assert {each.word for each in found.words[:200]} == words
    assert all(np.isfinite(each.score) for each in found.words)


def test_a_preloaded_term_stays_however_rare_or_long():
    term = "桂枝加龙骨牡蛎汤去生姜"
    texts = [f"予{term}三剂", "咳嗽", "咳嗽", "咳嗽"]
    assert term in discover_words(texts, [term, "从未出现"]).pieces(texts[0])
    assert [each.word for each in discover_words(texts).words] == ["咳嗽"]


def test_latin_words_and_numbers_stay_whole():
    texts = [f"{word} low back pain, 37.5度" for word in ("mild", "severe", "chronic", "acute", "some")]
    found = discover_words(texts)
    assert {each.word for each in found.words} == {"low back pain", "37.5度"}


@pytest.mark.parametrize("texts", [[], [""], ["。。。"], ["咳"]])
def test_a_text_without_words_has_none(texts):
    assert discover_words(texts).words == []


def test_the_command_ranks_and_segments(run, tmp_path):
    (path := tmp_path / "notes.txt").write_text(
        "咳嗽痰多，頭痛\n頭痛咳嗽\n痰多\n" * 3 + "咳嗽\n頭痛\n", encoding="gb18030"
    )
    status, _, errors = run("archive", "words", path)
    assert status == 1 and "--encoding" in errors[0]
    lines = run("archive", "words", path, "--encoding", "gb18030", "--longest", 2, "--json")[1].splitlines()
    assert {(each["word"], each["count"]) for each in map(json.loads, lines)} == {("咳嗽", 7), ("头痛", 7), ("痰多", 6)}
    cut = run("archive", "words", path, "--encoding", "gb18030", "--longest", 2, "--segment")[1]
    assert cut.splitlines()[0] == "咳嗽 | 痰多 | 頭痛"

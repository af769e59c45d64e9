"""What must hold for any input, tried on seeded random ones."""

import cmath
import random
import string

import numpy as np
import pytest

from acuedge import Atlas, InputError
from acuedge.ear.crop import Crop
from acuedge.text.normalise import Text, normalise
from acuedge.text.tokenizer import UNKNOWN, WORDS, Tokenizer

pytestmark = pytest.mark.parametrize("seed", range(10))
PIECES = [
    *(
        "頭痛",
        "咳嗽",
        "无发热",
        "胸痛",
        "三天",
        "脉弦",
        "chest pain",
        "No fever",
        "HEADACHE",
        "Hégǔ",
        "ＬＩ４",
        "38℃",
        "…",
    ),
    *(
        " ",
        "  ",
        "\t",
        "\n",
        "\r\n",
        "，",
        ". ",
        "\u200b",
        "\u0301",
        "\ufeff",
        "\0",
        "👍🏿",
        "𠮷",
        "ﬁ",
        "İ",
        "㈠",
        "\ud800",
    ),
]


def texts(seed, count=40):
    chance = random.Random(seed)
    return ["".join(chance.choices(PIECES, k=chance.choice([1, 3, 9, 60]))) for _ in range(count)]


def test_any_crop_shows_a_dot_where_it_maps_it(seed):
    chance = random.Random(seed)
    width, height, side = chance.randint(300, 2000), chance.randint(300, 2000), chance.uniform(60, 900)
    dot = np.array([chance.uniform(0.4, 0.6) * width, chance.uniform(0.4, 0.6) * height])
    y, x = np.ogrid[:height, :width]
    image = np.dstack([255 * np.exp(-((x - dot[0]) ** 2 + (y - dot[1]) ** 2) / (side / 25) ** 2)] * 3).astype(np.uint8)
    offset, down = (cmath.rect(size, chance.uniform(0, 7)) for size in (chance.uniform(0, 0.3) * side, side))
    crop = Crop(complex(*dot) + offset, down, chance.random() < 0.5)
    view, centres = crop.apply(image, 128)[..., 0].astype(float), (np.arange(128) + 0.5) / 128
    seen = np.array([view.sum(axis=0) @ centres, view.sum(axis=1) @ centres]) / view.sum()
    assert np.linalg.norm(crop.to_image(seen) - dot) < 0.5
    assert crop.from_image(dot) == pytest.approx(seen, abs=0.003)


def test_offsets_point_into_the_text_as_given(seed, advisor):
    for given in texts(seed):
        if not normalise(given).strip():
            with pytest.raises(InputError):
                advisor.ask(given)
            continue
        text, advice = Text.of(given, "note"), advisor.ask(given)
        assert normalise(text.plain) == text.plain
        for word in WORDS.finditer(text.plain):
            assert word[0] in normalise(given[slice(*text.source_span(*word.span()))])
        assert all(given[each.start : each.end] == each.text != "" for each in advice.findings)
        assert all(0 <= each.start < each.end <= len(given) for each in advice.red_flags + advice.notices)


def test_a_words_pieces_spell_it(seed):
    chance = random.Random(seed)
    parts = ["".join(chance.choices("acehinpst", k=chance.randint(2, 4))) for _ in range(200)] + [
        *string.ascii_lowercase
    ]
    vocabulary = ["[PAD]", "[UNK]", *"头痛咳,", *parts, *(f"##{part}" for part in parts)]
    for plain in map(normalise, texts(seed)):
        ids, firsts = Tokenizer(vocabulary).locate(plain)
        for word, first, last in zip(WORDS.findall(plain), firsts, [*firsts, len(ids)][1:], strict=True):
            spelt = "".join(vocabulary[each].removeprefix("##") for each in ids[first:last])
            assert spelt == word or (ids[first:last] == [UNKNOWN] and word not in vocabulary and not word.islower())


def test_a_code_in_any_spelling_finds_its_point(seed):
    chance, atlas = random.Random(seed), Atlas()
    for point in chance.sample([each for each in atlas.body_points.values() if each.meridian], 40):
        meridian = chance.choice([point.meridian, *filter(str.isascii, atlas.meridians[point.meridian].aliases)])
        code = meridian + chance.choice(["", " ", "-", ".", "_", "–"]) + chance.choice(["", "0"]) + point.id[2:]
        code = "".join(chance.choice([char.lower(), char.upper()]) for char in code)
        if chance.random() < 0.3:
            code = "".join(chr(ord(char) + 0xFEE0) if "!" <= char <= "~" else char for char in code)
        assert atlas.find(f" {code} ")[:1] == [point], code
        assert not atlas.find(f"{meridian}{chance.randint(68, 999)}")
    assert not any(atlas.find(text + "?") for text in texts(seed))

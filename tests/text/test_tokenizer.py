import pytest

from acuedge.text.normalise import Text, language_of, normalise
from acuedge.text.tokenizer import UNKNOWN, Tokenizer


@pytest.mark.parametrize(
    "typed, plain",
    [
        ("頭痛", "头痛"),
        ("头痛，　失眠", "头痛, 失眠"),
        ("Hégǔ", "hegu"),
        ("头\u200b痛", "头痛"),
        ("Can’t \t sleep", "can't sleep"),
    ],
)
def test_spellings_become_one(typed, plain):
    assert normalise(typed) == plain


@pytest.mark.parametrize("text", ["👍🏿头痛", "38℃…头痛", "a \u200b  b頭痛了"])
def test_a_span_maps_back_to_the_text_as_given(text):
    start = normalise(text).index("头痛")
    assert normalise(text[slice(*Text.of(text, "note").source_span(start, start + 2))]) == "头痛"


@pytest.mark.parametrize("text, language", [("按LI4后头痛", "zh"), ("my doctor says I have 失眠", "en"), ("123", "en")])
def test_the_language_is_that_of_most_words(text, language):
    assert language_of(text) == language


def test_chinese_splits_into_characters_and_english_into_pieces():
    tokenizer = Tokenizer(["[PAD]", "[UNK]", "头", "痛", "head", "##ache", "##s", "4"])
    assert tokenizer.encode("头痛 headaches4𠮷 zzz") == [2, 3, 4, 5, 6, 7, UNKNOWN, UNKNOWN]


def test_each_word_is_located_at_its_first_piece():
    tokenizer = Tokenizer(["[PAD]", "[UNK]", "头", "head", "##ache", "4"])
    assert tokenizer.locate("headache 头4") == ([3, 4, 2, 5], [0, 2, 3])

"""One spelling for each character, so that rules, search and the model all read the same text."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from acuedge.errors import InputError
from acuedge_assets import LANGUAGE

LONGEST_TEXT = 100_000  # characters


class _Spellings(dict[int, str]):
    """A table for `str.translate` that works out each character on first sight."""

    def __init__(self) -> None:
        pairs = (LANGUAGE / "variants.txt").read_text(encoding="utf-8").split("\n", 1)[1].split()
        self._variants = {pair[0]: pair[1] for pair in pairs} | dict.fromkeys("’‘`´", "'") | {"\r": "\n", "\n": "\n"}

    def __missing__(self, code: int) -> str:
        char = chr(code)
        parts = char if char in self._variants else unicodedata.normalize("NFKD", char).lower()
        self[code] = spelling = "".join(map(self._plain, parts))
        return spelling

    def _plain(self, char: str) -> str:
        if char in self._variants:
            return self._variants[char]
        if char.isspace():
            return " "
        return "" if unicodedata.category(char) in ("Mn", "Cf", "Cc", "Cs") else char


_spellings = cache(_Spellings)


def normalise(text: str) -> str:
    """Simplified, half-width and lower case, with no accents, invisible characters or runs of spaces."""
    plain = text.translate(_spellings())
    while "  " in plain:
        plain = plain.replace("  ", " ")
    return plain


def origins(text: str) -> list[int]:
    """For each character of `normalise(text)`, the index of the character of `text` that it came from."""
    spellings, found, previous = _spellings(), [], ""
    for index, char in enumerate(text):
        for plain in spellings[ord(char)]:
            if not plain == previous == " ":
                found.append(index)
            previous = plain
    return found


@dataclass(frozen=True)
class Text:
    """What a user wrote, beside its normalised form."""

    given: str
    plain: str
    language: str

    @classmethod
    def of(cls, given: str, name: str) -> "Text":
        """`name` is what an error calls the text."""
        if not isinstance(given, str):
            raise InputError(f"expected the {name} as a str, got {type(given).__name__}")
        if len(given) > LONGEST_TEXT:
            raise InputError(f"the {name} is too long; at most {LONGEST_TEXT:,} characters are read")
        if not (plain := normalise(given)).strip():
            raise InputError(f"the {name} is empty; say what is wrong, such as 失眠 or toothache")
        return cls(given, plain, language_of(plain))

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        """The span of `given` that became `plain[start:end]`, which must not be empty."""
        return self._origins[start], self._origins[end - 1] + 1

    @cached_property
    def _origins(self) -> Sequence[int]:
        return range(len(self.given)) if self.given == self.plain else origins(self.given)


def is_han(char: str) -> bool:
    return "\u3400" <= char <= "\u9fff" or char >= "\U00020000"


def language_of(text: str) -> str:
    """`zh` or `en`, by which has more words; a Chinese word has about two characters."""
    han = sum(map(is_han, text))
    return "zh" if han and han >= sum(word.isascii() and word.isalpha() for word in text.split()) else "en"

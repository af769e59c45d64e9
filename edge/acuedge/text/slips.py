"""Mending slips of the finger in the English words that tell of an emergency, which people type in a hurry."""

import re
from collections.abc import Collection, Container

_WORD = re.compile("[a-z]{4,}")


class Slips:
    def __init__(self, words: Collection[str], known: Container[str]) -> None:
        """A slip drops, doubles or swaps a letter after the first. One that makes a `known` word is left as it is."""
        self.meant = {
            slip: word
            for word in words
            for at in range(1, len(word))
            for slip in (
                word[:at] + word[at + 1 :],
                word[: at + 1] + word[at:],
                word[:at] + word[at : at + 2][::-1] + word[at + 2 :],
            )
            if slip not in known and slip not in words
        }

    def mended(self, text: str) -> str:
        if self.meant.keys().isdisjoint(_WORD.findall(text)):
            return text
        return _WORD.sub(lambda word: self.meant.get(word[0], word[0]), text)

"""Chinese by the character and English by word pieces, in pure Python. Training uses it too."""

import re
from collections.abc import Sequence

PAD, UNKNOWN = 0, 1
SPECIAL = ("[PAD]", "[UNK]")
WORDS = re.compile(r"[a-z]{1,32}|\S")


class Tokenizer:
    def __init__(self, vocabulary: Sequence[str]) -> None:
        """A piece that continues a word starts with `##`."""
        self._ids = {token: index for index, token in enumerate(vocabulary)}

    def encode(self, text: str) -> list[int]:
        """The ids of a normalised text. There are no start or end tokens, since the model pools by the mean."""
        return self.locate(text)[0]

    def locate(self, text: str) -> tuple[list[int], list[int]]:
        """The ids, and where among them each match of `WORDS` begins."""
        ids: list[int] = []
        firsts = []
        for word in WORDS.findall(text):
            firsts.append(len(ids))
            if word in self._ids:
                ids.append(self._ids[word])
            else:
                ids += self._pieces(word)
        return ids, firsts

    def _pieces(self, word: str) -> list[int]:
        ids, prefix = [], ""
        while word:
            end = next((end for end in range(len(word), 0, -1) if prefix + word[:end] in self._ids), 0)
            if not end:
                return [UNKNOWN]
            ids.append(self._ids[prefix + word[:end]])
            word, prefix = word[end:], "##"
        return ids

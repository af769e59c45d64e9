"""Text to the model's scores and the symptoms that it tags."""

import re
from itertools import pairwise
from typing import Any

import numpy as np
from bundle import Bundle

WORDS = re.compile(r"[a-z]{1,32}|\S")
ANYWHERE = ("conditions", "patterns", "organs", "complaint", "emergency")  # true of a text if true of any window


class Reader:
    def __init__(self, bundle: Bundle, overlap: int) -> None:
        self.about, self.run, self.overlap = bundle.models["text"], bundle.load("text"), overlap
        self.spellings = str.maketrans(bundle.data("normalise.json"))
        self.ids = {token: index for index, token in enumerate(self.about["vocabulary"])}
        tags = self.tags = self.about["token_labels"]["tags"]
        follows = [[b[0] in "IE" and a[1:] == b[1:] if a[0] in "BI" else b[0] in "OBS" for b in tags] for a in tags]
        self.steps = np.where(follows, 0, -np.inf)

    def normalise(self, text: str) -> str:
        return re.sub(" +", " ", text.translate(self.spellings))

    def pieces(self, word: str) -> list[int]:
        """The longest known start, again and again; 1 is the unknown token."""
        ids, prefix = [], ""
        while word:
            if not (end := next((end for end in range(len(word), 0, -1) if prefix + word[:end] in self.ids), 0)):
                return [1]
            ids.append(self.ids[prefix + word[:end]])
            word, prefix = word[end:], "##"
        return ids

    def window(self, ids: list[int]) -> dict[str, Any]:
        length = next(length for length in self.about["lengths"] if length >= len(ids))
        return self.run(np.array([ids + [0] * (length - len(ids))], np.int32))

    def scores(self, plain: str) -> dict[str, Any]:
        """Of a normalised text of any length. `tags` and `terms` get a row a word, from its first piece."""
        words = [self.pieces(word) for word in WORDS.findall(plain)]
        ids, longest = [piece for word in words for piece in word], self.about["lengths"][-1]
        starts = [*range(0, len(ids) - longest, longest - self.overlap), max(len(ids) - longest, 0)]
        edges = [0, *((start + longest + following) // 2 for start, following in pairwise(starts)), len(ids)]
        parts = [self.window(ids[start : start + longest]) for start in starts]
        weights = np.array([part["complaint"] for part in parts])
        scores = {}
        for head in self.about["labels"]:
            rows = np.array([part[head] for part in parts]) * (weights if head == "conditions" and parts[1:] else 1)
            scores[head] = rows.max(axis=0) if head in ANYWHERE else np.average(rows, 0, weights[:, 0] + 1e-6)
        for head in ("tags", "terms"):
            kept = [p[head][a - s : b - s] for p, s, (a, b) in zip(parts, starts, pairwise(edges), strict=True)]
            scores[head] = np.concatenate(kept)[np.cumsum([0, *map(len, words)])[:-1]]
        return scores

    def spans(self, plain: str, scores: dict[str, Any]) -> list[tuple[int, int, str, str]]:
        """Start, end, kind and likeliest term, by the likeliest sequence of tags in which every span is whole."""
        best, reach = [], self.steps[0]
        for row in np.log(scores["tags"] + 1e-9):
            best.append(reach + row)
            reach = (best[-1][:, None] + self.steps).max(axis=0)
        path = [0]
        for row in reversed(best):
            path.append((row + self.steps[:, path[-1]]).argmax())
        words, spans, first = list(WORDS.finditer(plain)), [], 0
        for last, tag in enumerate(self.tags[index] for index in path[:0:-1]):
            first = last if tag[0] in "BS" else first
            if tag[0] in "ES":
                term = int(max(scores["terms"][first : last + 1], key=lambda pair: pair[1])[0])
                spans.append(
                    (words[first].start(), words[last].end(), tag[2:], self.about["token_labels"]["terms"][term])
                )
        return spans

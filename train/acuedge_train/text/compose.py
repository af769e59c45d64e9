"""Training texts: the examples themselves, and longer messages put together from them."""

import random
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from acuedge.text.normalise import normalise
from acuedge.text.safety import safety_rules
from acuedge.text.terms import standard_terms
from acuedge_train.text.books import LABELS
from acuedge_train.text.example import Example
from acuedge_train.text.notes import Record, unmark

MOST_PARTS = 12
_SHARES = {
    "indication": 32,
    "taught": 14,
    "wording": 16,
    "absence": 2,
    "denial": 7,
    "pattern": 5,
    "listing": 3,
    "question": 5,
    "note": 2,
    "emergency": 8,
    "no-complaint": 6,
    "own": 30,
}
_ABSENCE = re.compile(r"(?:[没无不].{1,4}|not? .{1,20})$")  # a complaint that looks like a denial: 没食欲, no energy
_SWAPS = [("痛", "疼"), ("疼", "痛"), ("'", ""), ("我", ""), ("了", ""), ("my ", "his "), ("my ", "her "), ("my ", "")]


@dataclass(frozen=True)
class Message:
    text: str
    parts: list[int]  # the examples whose labels it carries; none for a text without labels


class Composer:
    def __init__(self, examples: list[Example], seed: int) -> None:
        self._examples, self._random = examples, random.Random(seed)
        self._frames = _frames()
        self._groups: dict[tuple[str, str], list[int]] = defaultdict(list)
        for index, example in enumerate(examples):
            language = "en" if example.text.isascii() else "zh"
            self._groups[language, example.kind].append(index)
            if example.kind == "wording" and _is_name(example.text):
                self._groups[language, "name"].append(index)
            elif example.kind == "wording" and _ABSENCE.match(example.text):
                self._groups[language, "absence"].append(index)

    def labelled(self) -> Message:
        language, chance = self._language(), self._random.random()
        frames = self._frames[language]
        if chance < 0.72:
            count, shares = 1, _SHARES
        elif chance < 0.965:
            count, shares = (
                self._random.choice([2, 2, 3, 4]),
                _SHARES | {"question": 1, "listing": 1, "taught": 3, "indication": 14, "no-complaint": 14},
            )
        else:  # one or two things that matter, in a long and rambling message
            count, shares = self._random.randint(4, MOST_PARTS), {"no-complaint": 32, "wording": 5, "emergency": 1}
        kinds = [kind for kind in shares if self._groups[language, kind]]
        parts, phrases = [], []
        for kind in self._random.choices(kinds, [shares[kind] for kind in kinds], k=count):
            if self._random.random() < (0.12 if count > 1 else 0.02):
                parts.append(self._pick(language, "no-complaint"))  # a denial has that kind's labels
                phrases.append(
                    self._random.choice(frames["deny"]).format(self._examples[self._pick(language, "name")].text)
                )
                continue
            parts.append(self._pick(language, kind))
            text = self._examples[parts[-1]].text
            framed = kind in ("indication", "wording", "absence", "pattern", "listing") and len(text) < (
                12 if language == "zh" else 32
            )
            phrases.append(
                self._random.choice(frames["affirm"]).format(text) if framed and self._random.random() < 0.25 else text
            )
        joined = phrases[0] + "".join(self._random.choice(frames["join"]) + phrase for phrase in phrases[1:])
        return Message(self._as_typed(joined), parts)

    def unlabelled(self) -> Message:
        """A text of the data folder, or a run of its clauses, for the teacher to label."""
        language = self._language()
        if not self._groups[language, "unlabelled"]:
            return self.labelled()
        clauses = re.split(r"(?<=[,.。?!;])", self._examples[self._pick(language, "unlabelled")].text)
        first = self._random.randrange(len(clauses))
        return Message("".join(clauses[first : first + self._random.choice([1, 2, 9])]).strip() or clauses[0], [])

    def _language(self) -> str:
        return "zh" if self._random.random() < 0.6 else "en"

    def _pick(self, language: str, kind: str) -> int:
        return self._random.choice(self._groups[language, kind])

    def _as_typed(self, text: str) -> str:
        if self._random.random() < 0.4:
            text = text.replace(*self._random.choice(_SWAPS)) or text
        if self._random.random() < 0.1 and (words := re.findall("[a-z]{6,}", text)):
            word = self._random.choice(words)
            at = self._random.randrange(2, len(word) - 1)
            slip = self._random.choice(["", word[at] * 2, self._random.choice("aeiou")])
            text = text.replace(word, word[:at] + slip + word[at + 1 :], 1)
        text = normalise(text)
        if self._random.random() < 0.4:  # as the advisor passes it on, with denials blanked
            text = " ".join(safety_rules().read(text).affirmed.split()) or text
        return text


def _is_name(text: str) -> bool:
    """Whether a wording is a short noun, so that putting `no` before it denies it."""
    if text.isascii():
        return len(text.split()) <= 2 and not re.search(r"\b(no|not|can't|cannot|i|my|i'm)\b", text)
    return len(text) <= 4 and not re.search("[不没无]", text)


def denial_lists(count: int) -> Iterator[Record]:
    """Marked notes in which one phrase denies symptoms or only seems to, between others that are affirmed."""
    frames, rows = _frames(), [row for row in standard_terms().rows.values() if row["condition"]]
    spellings = [name for row in rows for name in (row["zh"], row["en"], *row["also"].split(";")[:3]) if name]
    names = {key: [n for n in spellings if n.isascii() == (key == "en") and _is_name(n)] for key in ("zh", "en")}
    for language in random.choices(["zh", "en"], [2, 1], k=count):
        before, after, *denied = random.sample(names[language], random.randint(3, 6))
        joins = random.choices(frames[language]["list_join"], k=len(denied) - 1)
        kind = random.choices(["deny_list", "deny_one", "affirm_list"], [3, 1, 1])[0]
        if language == "en":  # commas make a list only when it ends in "or"
            joins[-1:] = [" and " if kind == "affirm_list" else " or "] * bool(joins)
        marked = [
            f"{join}[{'-' * (kind != 'affirm_list')}{name}]" for join, name in zip(["", *joins], denied, strict=True)
        ]
        listed = marked[0] if kind == "deny_one" else "".join(marked)
        clauses = [f"[{before}]", random.choice(frames[language][kind]).format(listed), f"[{after}]"]
        stop = random.choice(",,。;") if language == "zh" else random.choice([". ", "; "])
        yield Record(*unmark(stop.join(clauses[random.random() < 0.3 : random.choice([2, 3])])), "denials")


def _frames() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads((LABELS / "frames.toml").read_text(encoding="utf-8"))

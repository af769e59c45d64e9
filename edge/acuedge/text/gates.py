"""Which safety rules a text could match at all. Most match none, and then need neither compiling nor running.

assets/make_gates.py gives each pattern up to three sets of grams, and a match holds a gram of each."""

import json
import re
from collections import defaultdict
from functools import reduce
from operator import add, or_
from typing import Any

from acuedge_assets import LANGUAGE

GATES = LANGUAGE / "safety_gates.json"
GRAM, SETS = 3, 3  # a gram is one character, or up to this many ASCII ones
_ASCII_PAIR = re.compile("[ -\x7f]{2}")


class Gates:
    def __init__(self, digest: str, rules: int) -> None:
        """If the file was made for other rules than those with this `digest`, every rule is open."""
        stored = json.loads(GATES.read_bytes()) if GATES.exists() else {}
        every: list[Any] = [[rule, language, []] for rule in range(rules) for language in ("zh", "en")]
        patterns = stored["patterns"] if stored.get("rules") == digest else every
        self._count, self._rules = len(patterns), [rule for rule, _, _ in patterns]
        self._languages, self._always, bits = {"zh": 0, "en": 0}, 0, defaultdict[str, int](int)
        for number, (_, language, sets) in enumerate(patterns):
            self._languages[language] |= 1 << number
            for place in range(SETS):
                bit = 1 << (place * self._count + number)
                self._always |= bit * (place >= len(sets))
                for gram in sets[place] if place < len(sets) else ():
                    bits[gram] |= bit
        self._bits = dict(bits)

    def open_for(self, text: str, language: str) -> list[int]:
        """The rules' numbers, in order."""
        pairs = list(map(add, text, text[1:])) if _ASCII_PAIR.search(text) else []
        grams = {*text, *pairs, *map(add, pairs, text[2:])}
        held = reduce(or_, map(self._bits.__getitem__, self._bits.keys() & grams), self._always)
        left, rules = self._languages[language] & held & held >> self._count & held >> 2 * self._count, set()
        while left:
            rules.add(self._rules[number := left.bit_length() - 1])
            left ^= 1 << number
        return sorted(rules)

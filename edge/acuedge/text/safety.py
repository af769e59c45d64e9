"""The safety rules, which are data: assets/acuedge_assets/language/safety.toml."""

import hashlib
import re
import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from acuedge.text.gates import Gates
from acuedge.text.slips import Slips
from acuedge_assets import LANGUAGE

Span = tuple[int, int]
_LETTERS = re.compile("[a-z]")


@dataclass(frozen=True)
class Rule:
    id: str
    advice: dict[str, str]  # by language
    patterns: dict[str, list[str]]  # by language; each is compiled when a text first needs it
    terms: dict[str, str]

    @cached_property
    def zh(self) -> re.Pattern[str]:
        return self._compile("(?:{})", "zh")

    @cached_property
    def en(self) -> re.Pattern[str]:
        return self._compile("(?<![a-z])(?:{})(?![a-z])", "en")

    def filled(self, pattern: str) -> str:
        """With each `<name>` spelt out."""
        count = 1
        while count:
            pattern, count = re.subn(r"<(\w+)>", lambda name: f"(?:{self.terms[name[1]]})", pattern)
        return pattern

    def _compile(self, frame: str, language: str) -> re.Pattern[str]:
        return re.compile(self.filled(frame.format("|".join(self.patterns[language]) or "(?!)")))


@dataclass(frozen=True)
class Reading:
    """What the rules find in a normalised text. Each rule is listed once, with one of its matches."""

    red_flags: dict[str, Span]
    notices: dict[str, Span]
    affirmed: str  # the text, with a line break in place of each character that is denied


class SafetyRules:
    def __init__(self) -> None:
        data = tomllib.loads(source := (LANGUAGE / "safety.toml").read_text(encoding="utf-8"))

        def rule(name: str, entry: dict[str, Any]) -> Rule:
            return Rule(name, entry.get("advice", {}), {key: entry.get(key, []) for key in ("zh", "en")}, data["terms"])

        self.red_flags = {name: rule(name, entry) for name, entry in data["red_flags"].items()}
        self.notices = {name: rule(name, entry) for name, entry in data["notices"].items()}
        self._often_mistyped: list[str] = data["often_mistyped"].split()
        self._not_mistyped: list[str] = data["not_mistyped"].split()
        self.denial = rule("denial", data["denial"])
        self.every = [self.denial, *self.red_flags.values(), *self.notices.values()]
        self.digest = hashlib.sha256(source.encode()).hexdigest()
        self.gates = Gates(self.digest, len(self.every))

    def read(self, text: str) -> Reading:
        """A denial leaves only line breaks, so it opens no gate."""
        languages = ["zh"] * (not text.isascii()) + ["en"] * bool(_LETTERS.search(text))
        rules = [(number, language) for language in languages for number in self.gates.open_for(text, language)]
        denials = [match.span() for at, name in rules if not at for match in getattr(self.denial, name).finditer(text)]
        reading = Reading({}, {}, blanked(text, denials))
        for number, language in rules:
            if number and (match := getattr(rule := self.every[number], language).search(reading.affirmed)):
                found = reading.red_flags if number <= len(self.red_flags) else reading.notices
                found.setdefault(rule.id, match.span())
        return reading

    def slips(self, vocabulary: list[str]) -> Slips:
        return Slips(self._often_mistyped, {*vocabulary, *self._not_mistyped})


def blanked(text: str, spans: list[Span]) -> str:
    """With line breaks in place of the spans, so that nothing reads them and every offset holds."""
    if not spans:
        return text
    characters = list(text)
    for start, end in spans:
        characters[start:end] = "\n" * (end - start)
    return "".join(characters)


safety_rules = cache(SafetyRules)

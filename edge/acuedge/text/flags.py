"""Red flags and notices, from the rules and the model together. The model may raise a flag, and never clears one."""

from acuedge.text.normalise import Text
from acuedge.text.results import Flag
from acuedge.text.safety import Reading, Rule, Span, safety_rules

EMERGENCY = 0.3  # the model's probability that raises a flag
PREGNANT = {"zh": "怀孕,", "en": "pregnant, "}


def completed(text: Text, reading: Reading, mended: str, pregnant: bool) -> Reading:
    """With what the rules find once slips are `mended`, and once pregnancy is said: some signs are urgent only then."""
    if not pregnant and mended == text.plain:
        return reading
    more, whole = safety_rules().read(PREGNANT[text.language] * bool(pregnant) + mended), (0, len(text.plain))
    return Reading(
        dict.fromkeys(more.red_flags, whole) | reading.red_flags,
        reading.notices | {name: whole for name in more.notices if name not in reading.notices},
        reading.affirmed,
    )


def red_flags(text: Text, reading: Reading, alarmed: bool) -> tuple[Flag, ...]:
    """The rules' own, or failing those, the model's if it is `alarmed`."""
    spans = {name: text.source_span(*span) for name, span in reading.red_flags.items()}
    if alarmed and not spans:
        spans["emergency"] = 0, len(text.given)
    return _flags(safety_rules().red_flags, spans, text.language)


def notices(text: Text, reading: Reading, raised: list[str]) -> tuple[Flag, ...]:
    """The rules' own, and those of `raised` that are notices."""
    rules = safety_rules().notices
    spans = {name: text.source_span(*span) for name, span in reading.notices.items()}
    spans |= {name: (0, len(text.given)) for name in raised if name in rules and name not in spans}
    return _flags(rules, spans, text.language)


def _flags(rules: dict[str, Rule], spans: dict[str, Span], language: str) -> tuple[Flag, ...]:
    return tuple([Flag(name, rules[name].advice[language], *span) for name, span in spans.items()])

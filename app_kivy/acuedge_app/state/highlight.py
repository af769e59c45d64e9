"""A note with its findings marked, in Kivy's markup. The note's own text stays text."""

from collections.abc import Iterator

from acuedge.text.results import Advice, Finding

STYLES = {
    "symptom": "[color=9a3412][u]{}[/u][/color]",
    "negated": "[color=5b676b][s]{}[/s][/color]",
    "duration": "[color=1d4ed8][u]{}[/u][/color]",
    "sign": "[color=0b6b5d][u]{}[/u][/color]",
}
_LONGEST = 400  # characters; a label is one texture, and a phone's are limited in size


def escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("[", "&bl;").replace("]", "&br;")


def by_kind(advice: Advice) -> dict[str, list[str]]:
    """The findings' standard terms, so that their kinds do not rest on colour alone."""
    kinds: dict[str, dict[str, None]] = {kind: {} for kind in STYLES}
    for finding in advice.findings:
        kinds[_kind(finding)] |= dict.fromkeys([term.name for term in finding.terms] or [finding.text])
    return {kind: list(names) for kind, names in kinds.items() if names}


def _kind(finding: Finding) -> str:
    return "negated" if finding.negated else finding.type if finding.type in STYLES else "sign"


def highlighted(advice: Advice) -> Iterator[str]:
    """In pieces that each fit a label."""
    text, done, piece, length = advice.text, 0, "", 0
    runs = []
    for finding in advice.findings:
        runs += [("{}", text[done : finding.start]), (STYLES[_kind(finding)], finding.text)]
        done = finding.end
    for style, run in [*runs, ("{}", text[done:])]:
        for part in (run[at : at + _LONGEST] for at in range(0, len(run), _LONGEST)):
            if length + len(part) > _LONGEST:
                yield piece
                piece, length = "", 0
            piece, length = piece + style.format(escaped(part)), length + len(part) + 20 * part.count("\n")
    yield piece

"""Advice and findings as paragraphs for a person. The command line and the app both show these."""

from collections.abc import Iterator

from acuedge.atlas import Atlas
from acuedge.text.results import Advice, Finding, Note
from acuedge.words import words


def paragraphs(advice: Advice, atlas: Atlas, audience: str = "patient") -> Iterator[tuple[str, str]]:
    """Pairs of a style (alarm, notice, heading, item, detail or note) and a text."""
    language, say = advice.language, words(advice.language)
    yield from (("alarm", flag.advice) for flag in advice.red_flags)
    if "red-flag" in advice.withheld:
        return
    yield from (("notice", notice.advice) for notice in advice.notices)
    if "young-child" in advice.withheld:
        return
    if not advice.points:
        yield "notice", say["nothing-matched"]
        return
    if "pregnancy" in advice.withheld:
        yield "notice", say["withheld-in-pregnancy"]
    score = "  {:.2f}".format if audience == "practitioner" else "".format  # a patient would read it as a promise
    if audience == "practitioner" and len(advice.findings) > 1:
        yield from _findings(advice.findings, say)
    for heading, scores in (
        ("patterns", [(each.name, each.score) for each in advice.patterns if audience == "practitioner"]),
        ("own-labels", [(each.label, each.score) for each in advice.own_labels]),
    ):
        yield from [("heading", say[heading])] * bool(scores)
        yield from (("item", name + score(value)) for name, value in scores)
    yield "heading", say["meridians"]
    for meridian in advice.meridians[: 3 if audience == "practitioner" else 2]:
        yield "item", f"{meridian.code}  {atlas.meridians[meridian.code].name[language]}" + score(meridian.score)
    if audience == "practitioner":
        codes = {meridian.name["en"].lower(): code for code, meridian in atlas.meridians.items()}
        for heading, names in (
            ("organs", [say[f"organ-{codes[organ.name]}"] for organ in advice.organs]),
            ("principles", [say[name] for name in advice.principles.values() if name]),
        ):
            yield from [("heading", say[heading]), ("item", ", ".join(names))] * bool(names)
    for heading, points in (("points", advice.points), ("ear-points", advice.ear_points)):
        if points:
            yield "heading", say[heading]
        for point in points:
            yield "item", f"{point.id}  {point.name}" + score(point.score)
            yield "detail", atlas.points[point.id].location[language]
            if audience == "practitioner" and point.because:
                yield (
                    "detail",
                    say["listed-for"] + ": " + "; ".join(f"{e.indication} ({e.source})" for e in point.because),
                )
            yield from (("detail", f"! {caution}") for caution in point.cautions)
    if audience == "patient":
        yield "note", say["pressing"]
    yield "note", say["disclaimer"]


def note_paragraphs(note: Note) -> Iterator[tuple[str, str]]:
    say = words(note.language)
    yield from _findings(note.findings, say) if note.findings else [("notice", say["no-findings"])]


def _findings(findings: tuple[Finding, ...], say: dict[str, str]) -> Iterator[tuple[str, str]]:
    for kind in ("symptom", "negated", "duration", "tongue_body", "tongue_coating", "pulse"):
        lines = {
            " ".join(finding.text.split()): ", ".join(term.name for term in finding.terms)
            for finding in findings
            if kind == ("negated" if finding.negated else finding.type)
        }
        yield from [("heading", say[kind])] * bool(lines)
        for text, terms in lines.items():
            yield "item", text if terms in ("", text.lower()) else f"{text}  ({terms})"

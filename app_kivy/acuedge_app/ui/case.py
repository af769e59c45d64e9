"""A case note, with its findings, differentiation and points."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kivy.uix.widget import Widget

from acuedge.text.results import Advice, Flag, RankedPoint
from acuedge_app.state.highlight import STYLES, by_kind, escaped, highlighted
from acuedge_app.ui import theme
from acuedge_app.ui.plan import point_card
from acuedge_app.ui.widgets import Child, Field, Pill, Text, card, choice, heading, row, small

if TYPE_CHECKING:
    from acuedge_app.ui.visit import VisitScreen


def case_panel(screen: "VisitScreen") -> Iterator[Child]:
    say, work, pregnant = screen.say, screen.consultation, screen.consultation.visit.pregnant
    pregnancy = choice("□■"[pregnant] + " " + say("pregnant"), pregnant, screen.doing(work.set_pregnant, not pregnant))
    if not (advice := work.advice):
        note = Field(work.visit.note, say("note-prompt"), work.write_note, lines=6)
        read = screen.doing(lambda: work.read_note() if note.text.strip() else screen.app.tell(say("empty")))
        yield from (note, row(Pill(say("paste"), note.paste), Pill(say("read-note"), read, "primary")), pregnancy)
        return
    yield from (_flag(screen, flag, theme.ALARM_WASH) for flag in advice.red_flags)
    yield from (_flag(screen, flag, theme.NOTICE_WASH) for flag in advice.notices)
    kinds = [
        Text(f"{STYLES[kind].format(say(kind))}  {escaped(say('comma').join(names[:40]))}", theme.SMALL, markup=True)
        for kind, names in by_kind(advice).items()
    ]
    yield card(*(Text(piece, markup=True) for piece in highlighted(advice)))
    yield card(*kinds) if kinds else None
    yield row(Pill(say("edit-note"), screen.doing(setattr, work, "advice", None), fit=True), pregnancy)
    yield from _differentiation(screen, advice)
    for title, points in (("points", advice.points), ("ear-points", advice.ear_points)):
        yield heading(say(title)) if points else None
        yield from (point_card(screen, each.id, f"{each.score:.2f}", _evidence(each)) for each in points)
    yield small(say("scores-mean" if advice.points else "nothing-matched"))


def _flag(screen: "VisitScreen", flag: Flag, ground: str) -> Widget:
    say, work = screen.say, screen.consultation
    toggle, cause = screen.doing(work.toggle_dismissed, flag), work.visit.note[flag.start : flag.end]
    cause = f"“{cause}”" if len(cause) <= 60 else ""
    if flag.id in work.visit.dismissed:
        return row(small(say("dismissed", text=cause or flag.id)), Pill(say("undo"), toggle, "bare", fit=True))
    quoted = Text(cause, ink=theme.ALARM if ground == theme.ALARM_WASH else theme.INK)
    return card(row(quoted, Pill(say("dismiss"), toggle, fit=True)), small(say.advice(flag), theme.INK), ground=ground)


def _differentiation(screen: "VisitScreen", advice: Advice) -> Iterator[Child]:
    say, atlas = screen.say, screen.app.atlas
    lines = {
        "meridians": [f"{say.meridian(each.code)} {each.score:.2f}" for each in advice.meridians[:3]],
        "organs": [f"{say('organ-' + atlas.meridian(each.name).code)} {each.score:.2f}" for each in advice.organs],
        "principles": [say(name) for name in advice.principles.values() if name],
        "patterns": [f"{atlas.patterns[each.id].name[say.language]} {each.score:.2f}" for each in advice.patterns],
    }
    parts = [
        part for title, items in lines.items() if items for part in (heading(say(title)), Text("  ·  ".join(items)))
    ]
    yield card(*parts) if parts else None


def _evidence(point: RankedPoint) -> str:
    return "; ".join(f"{each.indication} ({each.source})" for each in point.because[:3])

"""A patient's way from a complaint to its points."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from kivy.uix.widget import Widget

from acuedge_app.ui import theme
from acuedge_app.ui.atlas import AtlasScreen
from acuedge_app.ui.layout import Screen, narrow
from acuedge_app.ui.pressing import PressingScreen
from acuedge_app.ui.scan import Scanning, YourEar
from acuedge_app.ui.welcome import Welcome
from acuedge_app.ui.widgets import Child, Field, Panel, Pill, Text, card, column, flow, heading, row, small

if TYPE_CHECKING:
    from acuedge_app.ui.app import AcuedgeApp


class Complaint(Screen):
    def __init__(self, app: "AcuedgeApp") -> None:
        super().__init__(app)
        say, care = self.say, app.self_care
        self.field = Field(care.text, say("prompt"), partial(setattr, care, "text"))
        self.field.bind(on_text_validate=lambda _: self._ask())
        chips = [Pill(name, partial(self._add, name), fit=True) for name in say("common").split(";")]
        body = Panel(lambda: [heading(say("or-tap")), flow(*chips), small(say("disclaimer"))])
        buttons = row(Pill(say("look-up"), app.going(AtlasScreen)), Pill(say("ask"), self._ask, "primary"), padding=12)
        bar = self.bar(say("what-is-wrong"), None, Pill(say("settings"), app.going(Welcome), "bare", fit=True))
        self.add_widget(narrow(bar, row(self.field, padding=theme.GAP), body, buttons))

    def _add(self, symptom: str) -> None:
        if symptom not in self.field.text:
            self.field.text = self.say("comma").join(filter(None, [self.field.text.strip(), symptom]))

    def _ask(self) -> None:
        if not self.app.self_care.text.strip():
            self.app.tell(self.say("empty"))
            return
        self.app.self_care.describe()
        self.app.show(Points if self.app.self_care.advice else Pregnancy)


class Pregnancy(Screen):
    def __init__(self, app: "AcuedgeApp") -> None:
        super().__init__(app)
        say = self.say
        question = card(Text(say("are-you-pregnant"), theme.TITLE), Text(say("why-pregnant"), ink=theme.MUTED))
        answers = [Pill(say(word), partial(self._answer, word != "no")) for word in ("yes-or-maybe", "no")]
        bar = self.bar(say("one-question"), app.going(Complaint))
        self.add_widget(narrow(bar, column(question, *answers, gap=12, padding=theme.GAP), Widget()))

    def _answer(self, pregnant: bool) -> None:
        self.app.self_care.answer(pregnant)
        self.app.show(Points)


class Points(Screen):
    def __init__(self, app: "AcuedgeApp") -> None:
        super().__init__(app)
        say, care, here = self.say, app.self_care, app.going(Points)
        assert care.advice
        self._advice, buttons = care.advice, []
        if care.ear_points:
            words, screen = ("see-ear", YourEar) if care.photo else ("scan-ear", Scanning)
            buttons.append(Pill(say(words), app.going(screen, here)))
        if care.body_points or care.ear_points:
            buttons.append(Pill(say("start-pressing"), app.going(PressingScreen, here), "primary"))
        else:
            buttons.append(Pill(say("start-again"), app.start_again))
        bar = self.bar(say("get-help" if care.advice.red_flags else "your-points"), app.going(Complaint))
        self.add_widget(
            narrow(bar, Panel(self._emergency if care.advice.red_flags else self._points), row(*buttons, padding=12))
        )

    def _emergency(self) -> Iterator[Child]:
        """In the app's language, and in the one that was typed."""
        for flag in self._advice.red_flags:
            for text in dict.fromkeys([self.say.advice(flag), flag.advice]):
                yield card(Text(text, theme.HEADING, theme.WHITE), ground=theme.ALARM)
        yield Text(self.say("no-points-now"))

    def _points(self) -> Iterator[Child]:
        say, care, advice = self.say, self.app.self_care, self._advice
        notices = [say.advice(notice) for notice in advice.notices]
        notices += [say("withheld-in-pregnancy")] * ("pregnancy" in advice.withheld and bool(advice.points))
        notices += [say("nothing-matched")] * (not advice.points and "young-child" not in advice.withheld)
        yield from (card(Text(text), ground=theme.NOTICE_WASH) for text in notices)
        if advice.points and (code := advice.meridians[0].code) != "NM":
            course = small(self.app.atlas.meridians[code].course[say.language], theme.INK)
            name = Text(say.meridian(code), theme.HEADING, theme.ACCENT)
            yield card(small(say("linked-with")), name, course, ground=theme.ACCENT_WASH)
        for title, points in (("ear-points", care.ear_points), ("points", care.body_points)):
            yield heading(say(title)) if points else None
            yield from (card(Text(say.coded(point), 18, theme.ACCENT), small(say.touch(point))) for point in points)
        yield small(say("disclaimer"))

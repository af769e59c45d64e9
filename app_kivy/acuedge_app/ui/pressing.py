"""One point to a screen, with its timer."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from kivy.uix.widget import Widget

from acuedge_app.state.drawings import drawing_of
from acuedge_app.state.pressing import Pressing
from acuedge_app.state.scenes import on_drawing, on_ear
from acuedge_app.ui import theme
from acuedge_app.ui.layout import Screen, Split, narrow
from acuedge_app.ui.viewer import Viewer
from acuedge_app.ui.widgets import Child, Panel, Pill, Text, card, column, filled, row, small, stack

if TYPE_CHECKING:
    from acuedge_app.ui.app import AcuedgeApp


class PressingScreen(Screen):
    def __init__(self, app: "AcuedgeApp", back: Callable[[], None]) -> None:
        super().__init__(app)
        self.pressing, self._return = Pressing(app.self_care.ear_points + app.self_care.body_points), back
        self._show()

    def tick(self, elapsed: float) -> None:
        if self.pressing.tick(elapsed):
            self.app.device.cue("time-up")
            self._show()
        time = "{}:{:02}".format(*divmod(math.ceil(self.pressing.left), 60))
        self._timer.text = self.say("pause-timer" if self.pressing.running else "start-timer", time=time)

    def pause(self) -> None:
        self.pressing.running = False

    def _toggle(self) -> None:
        self.pressing.running = not self.pressing.running
        self.app.device.keep_awake(True)

    def _move(self, by: int) -> None:
        self.pressing.move(by)
        self._show()

    def _show(self) -> None:
        say, pressing = self.say, self.pressing
        self._timer = Pill("", self._toggle, "primary", size=theme.HEADING)
        if pressing.finished:
            again = Pill(say("start-again"), self.app.start_again, "primary")
            words = column(card(Text(say("afterwards"))), again, gap=12, padding=theme.GAP)
            filled(self, [narrow(self.bar(say("finished"), self._return), words, Widget())])
            return
        point = pressing.points[pressing.index]
        bar = self.bar(say("step", number=pressing.index + 1, count=len(pressing.points)), self._return)
        earlier = Pill(say("previous"), partial(self._move, -1), fit=True) if pressing.index else None
        buttons = row(earlier, self._timer, Pill(say("next"), partial(self._move, 1), fit=True), padding=theme.GAP)
        filled(self, [bar, Split(self._viewer(point), stack(Panel(partial(self._words, point)), buttons), 1.15)])

    def _viewer(self, point: str) -> Viewer:
        say, photo, labels = self.say, self.app.self_care.photo, {point: self.say.name(point)}
        if photo and photo.ear and (scene := on_ear(photo, labels, still=True)).marks:
            return Viewer(say, scene, say(photo.ear.side))
        return Viewer(say, on_drawing(drawing_of(point), labels), drawing_of(point).title[say.language])

    def _words(self, point: str) -> Iterator[Child]:
        say, atlas = self.say, self.app.atlas
        yield Text(say.coded(point), theme.HEADING, theme.ACCENT)
        yield Text(say.touch(point))
        cautions = atlas.cautions_for(atlas.points[point], "patient", say.language)
        precautions = " ".join([*cautions, say("press-ear" if point in atlas.ear_points else "press-body")])
        yield card(small(precautions, theme.INK), ground=theme.NOTICE_WASH)

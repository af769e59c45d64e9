"""A patient scans their ear, and sees their points on it."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from acuedge_app.state.drawings import drawings
from acuedge_app.state.live import Sight
from acuedge_app.state.scan import Scan
from acuedge_app.state.scenes import Scene, on_drawing, on_ear
from acuedge_app.ui import theme
from acuedge_app.ui.figure import Figure
from acuedge_app.ui.layout import Screen, Split
from acuedge_app.ui.pressing import PressingScreen
from acuedge_app.ui.viewer import Viewer
from acuedge_app.ui.widgets import Child, Panel, Pill, Text, filled, row, small, stack

if TYPE_CHECKING:
    from acuedge_app.ui.app import AcuedgeApp


class Scanning(Screen):
    watches = True

    def __init__(self, app: "AcuedgeApp", back: Callable[[], None]) -> None:
        super().__init__(app)
        say, self._scan, self._return = self.say, Scan(), back
        self._seen: Sight | None = None
        self.figure, self.status = Figure(say), Text(say("show-ear"), theme.HEADING)
        self._help = Text(say("how-to-scan"), ink=theme.MUTED)
        self._camera = Pill(say("other-camera"), self._flip_or_retry, "bare", fit=True)
        photo = Pill(say("from-gallery"), lambda: app.pick_photo(self._keep))
        buttons = row(photo, Pill(say("use-drawing"), lambda: self._keep(None)), padding=theme.GAP)
        words = stack(Panel(lambda: [self.status, self._help]), buttons)
        filled(self, [self.bar(say("scan-ear"), back, self._camera), Split(self.figure, words, 1.7)])

    def tick(self, elapsed: float) -> None:
        sight, fault = self.app.live.sight, self.app.live.fault
        self.status.text = self.say(fault or self._scan.advice)
        self._camera.text = self.say("try-camera" if fault else "other-camera")
        self._help.text = self.say("without-camera" if fault and not sight else "how-to-scan")
        if fault and not sight and not self.figure.scene:
            self.figure.show(on_drawing(drawings()["ear"], {}))
        if sight is self._seen or self.app.covered:
            return
        self._seen = sight
        self.figure.show(Scene(sight.frame) if sight else None)
        if sight and (cue := self._scan.update(sight)):
            self.app.device.cue(cue)
            if cue == "captured":
                self._keep(sight)

    def _flip_or_retry(self) -> None:
        (self.app.use_camera if self.app.live.fault else self.app.flip_camera)()

    def _keep(self, sight: Sight | None) -> None:
        self.app.self_care.photo = sight
        self.app.show(YourEar, self._return)


class YourEar(Screen):
    def __init__(self, app: "AcuedgeApp", back: Callable[[], None]) -> None:
        super().__init__(app)
        say, care = self.say, app.self_care
        labels = {point: f"{number} {say.name(point)}" for number, point in enumerate(care.ear_points, 1)}
        if care.photo and care.photo.ear:
            self.viewer = Viewer(say, on_ear(care.photo, labels, still=True), say(care.photo.ear.side))
        else:
            self.viewer = Viewer(say, on_drawing(drawings()["ear"], labels), drawings()["ear"].title[say.language])

        def listed() -> Iterator[Child]:
            yield Text(behind) if (behind := say.behind(care.ear_points)) else None
            for point, label in labels.items():
                yield from (Text(label, 18, theme.ACCENT), small(say.touch(point)))

        press = Pill(say("start-pressing"), app.going(PressingScreen, back), "primary")
        buttons = row(Pill(say("scan-again"), app.going(Scanning, back)), press, padding=theme.GAP)
        filled(self, [self.bar(say("your-ear"), back), Split(self.viewer, stack(Panel(listed), buttons), 2)])

"""The chosen ear points on the live ear, on a still that can be corrected, or on the drawing."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from kivy.uix.boxlayout import BoxLayout

from acuedge.ear.results import XY
from acuedge_app.state.drawings import drawings
from acuedge_app.state.live import Sight
from acuedge_app.state.scenes import on_drawing, on_ear
from acuedge_app.ui.viewer import Viewer
from acuedge_app.ui.widgets import Pill, filled, row

if TYPE_CHECKING:
    from acuedge_app.ui.app import AcuedgeApp


class EarPane(BoxLayout):
    def __init__(self, app: "AcuedgeApp") -> None:
        super().__init__(orientation="vertical")
        self._app, self._say, self._work = app, app.say, app.consultation
        self.viewer, self._buttons = Viewer(app.say), row(padding=8)
        self._shown: tuple[Sight | None, str] = None, ""
        self._offered: list[str] = []
        filled(self, [self.viewer, self._buttons])
        self.refresh()

    def tick(self) -> None:
        if (self._work.still or self._app.live.sight, self._app.live.fault) != self._shown:
            self.refresh()

    def refresh(self) -> None:
        say, work, fault = self._say, self._work, self._app.live.fault
        sight, points = work.still or self._app.live.sight, work.visit.points
        labels = {p: f"{order} {say.name(p)}" for order, p in enumerate(points, 1) if p in say.atlas.ear_points}
        if not sight:
            scene, notes = on_drawing(drawings()["ear"], labels), [say(fault) if fault else ""]
        else:
            scene = on_ear(sight, labels, work.moved, still=bool(work.still))
            notes = [*map(say, (sight.ear.side, *sight.ear.warnings) if sight.ear else [fault or "show-ear"])]
        notes += [*dict.fromkeys(map(say.map_of, labels)), say.behind(points)]
        notes += [say("drag-to-correct")] * bool(work.still and scene.marks)
        afresh = sight is not self._shown[0] and bool(work.still or not sight or not self._shown[0])
        self.viewer.show(scene, " · ".join(filter(None, notes)), afresh)
        self.viewer.figure.dragged, self._shown = self._drag if work.still else None, (sight, fault)
        self._offer(bool(sight))

    def _offer(self, seen: bool) -> None:
        app, work = self._app, self._work
        actions: dict[str, Callable[[], object]] = {}
        if work.still:
            actions["live"] = lambda: self._unless_unsaved(lambda: self._freeze(None))
        elif seen:
            actions |= {"freeze": lambda: self._freeze(app.live.sight), "other-camera": app.flip_camera}
        else:
            actions["try-camera"] = app.use_camera
        actions |= (
            {"save-correction": self._save} if work.corrected else {"photo": lambda: app.pick_photo(self._freeze)}
        )
        if list(actions) != self._offered:
            self._offered = list(actions)
            filled(self._buttons, [Pill(self._say(name), action) for name, action in actions.items()])

    def _unless_unsaved(self, action: Callable[[], object]) -> None:
        if self._work.corrected:
            self._app.confirm(self._say("discard-correction"), self._say("clear"), action)
        else:
            action()

    def _freeze(self, sight: Sight | None) -> None:
        self._work.freeze(sight)
        self._app.use_camera()
        self.refresh()

    def _drag(self, point: str, xy: XY) -> None:
        self._work.moved[point], self._work.corrected = xy, True
        self.refresh()

    def _save(self) -> None:
        self._app.database.save(self._work.correction())
        self._work.corrected = False
        self.refresh()
        self._app.tell(self._say("saved"))

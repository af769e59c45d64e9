"""A practitioner's desk: the live ear beside the case, the chosen points and the saving."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from acuedge_app.ui.case import case_panel
from acuedge_app.ui.ear_pane import EarPane
from acuedge_app.ui.layout import Screen, Split, on_a_tablet
from acuedge_app.ui.plan import plan_panel, save_panel
from acuedge_app.ui.tabs import tabs
from acuedge_app.ui.widgets import Panel, Pill, choice, filled, row, stack

if TYPE_CHECKING:
    from acuedge_app.ui.app import AcuedgeApp

_PANELS = {"case": case_panel, "plan": plan_panel, "save": save_panel}


class VisitScreen(Screen):
    def __init__(self, app: "AcuedgeApp", panel: str = "case") -> None:
        super().__init__(app)
        self.consultation, self._panel = app.consultation, panel
        self.ear, self._choices = EarPane(app), row(padding=8)
        self.panel = Panel(lambda: _PANELS[self._panel](self))
        filled(self, [tabs(self, "visit"), Split(self.ear, stack(self._choices, self.panel), 0.9)])
        self._show_choices()

    @property
    def watches(self) -> bool:  # type: ignore[override]
        return not self.consultation.still

    def tick(self, elapsed: float) -> None:
        self.ear.tick()

    def doing(self, action: Callable[..., object], *arguments: object, **fields: object) -> Callable[[], None]:
        """A button's action that changes the visit, and shows it again."""

        def do() -> None:
            action(*arguments, **fields)
            self.panel.refresh()
            self.ear.refresh()
            self._show_choices()

        return do

    def _open(self, panel: str) -> None:
        self._panel = panel
        self.panel.refresh(from_top=True)
        self._show_choices()

    def _show_choices(self) -> None:
        count = f"({len(points)})" if (points := self.consultation.visit.points) else ""
        names = {name: self.say(name, count=count).strip() for name in _PANELS}
        choices = [choice(text, name == self._panel, partial(self._open, name)) for name, text in names.items()]
        narrow = not on_a_tablet()
        filled(self._choices, [*choices, Pill(self.say("next-patient"), self.app.next_patient) if narrow else None])

"""Saved visits, and the ways to take all saved data out, bring it back and delete it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from functools import partial
from typing import TYPE_CHECKING

from kivy.clock import mainthread
from kivy.uix.widget import Widget

from acuedge.errors import AcuedgeError
from acuedge_app.store import transfer
from acuedge_app.store.database import Database
from acuedge_app.store.records import Visit
from acuedge_app.store.sheet import sheet
from acuedge_app.ui import theme
from acuedge_app.ui.layout import Screen, Split
from acuedge_app.ui.tabs import tabs
from acuedge_app.ui.widgets import Child, Field, Panel, Pill, Text, card, filled, flow, heading, row, small, stack

if TYPE_CHECKING:
    from acuedge_app.ui.app import AcuedgeApp

_SHOWN, _EXCERPT = 20, 160
_EXPORTS = {
    "export-all": ("backup", "zip", transfer.backup),
    "export-table": ("visits", "csv", transfer.visits_table),
    "export-corrections": ("corrections", "zip", transfer.corrections_zip),
}


class Records(Screen):
    def __init__(self, app: "AcuedgeApp") -> None:
        super().__init__(app)
        self._query, self._database, self.back = "", app.database, app.home
        self._visits, self._data = Panel(self._found), Panel(self._controls)
        search = row(Field("", self.say("find-visit"), self._search), padding=theme.GAP)
        filled(self, [tabs(self, "records"), Split(stack(search, self._visits), self._data, 1.9)])

    def _search(self, query: str) -> None:
        self._query = query
        self._visits.refresh(from_top=True)

    def _found(self) -> Iterator[Child]:
        try:
            visits = self._database.visits(self._query, _SHOWN + 1)
        except AcuedgeError as error:
            yield Text(self.say("failed", cause=error), ink=theme.ALARM)
            return
        yield from map(self._card, visits[:_SHOWN])
        if not 0 < len(visits) <= _SHOWN:
            yield small(self.say("more-visits" if visits else "no-visits", count=_SHOWN))

    def _card(self, visit: Visit) -> Widget:
        say, app, note = self.say, self.app, " ".join(visit.note.split())
        question = say("delete-named", name=f"{visit.patient} {visit.date[:16]}")
        return card(
            Text(visit.patient[:_EXCERPT], theme.HEADING),
            small(" · ".join([visit.date[:16], *[say(f"treated-{visit.ear}")] * bool(visit.ear)])),
            Text(note[:_EXCERPT] + "…" * (len(note) > _EXCERPT)) if note else None,
            small(say("comma").join(map(say.coded, visit.points)), theme.ACCENT),
            flow(
                Pill(say("repeat"), partial(app.next_patient, visit), "primary", True),
                Pill(say("open"), partial(app.next_patient, visit, False), fit=True),
                Pill(say("make-sheet"), lambda: app.save_file("points.pdf", sheet(app.advisor, visit, say)), fit=True),
                Pill(say("delete"), self._deleting(question, partial(self._database.delete, visit)), "danger", True),
            ),
        )

    def _controls(self) -> Iterator[Child]:
        say = self.say
        yield heading(say("your-data"))
        with suppress(AcuedgeError):  # the list beside it says why
            yield small(say("counts", **self._database.counts()))
        buttons = [Pill(say(name), partial(self._export, *export), fit=True) for name, export in _EXPORTS.items()]
        restore = Pill(say("restore"), lambda: self.app.device.open_file(False, self._restore, self.app.fail), fit=True)
        delete = self._deleting(say("really-delete-all"), self._database.delete_all)
        yield flow(*buttons, restore, Pill(say("delete-all"), delete, "danger", True))

    def _export(self, name: str, suffix: str, make: Callable[[Database], bytes]) -> None:
        self.app.save_file(f"acuedge-{name}-{date.today()}.{suffix}", make(self._database))

    @mainthread
    def _restore(self, data: bytes) -> None:
        self.app.tell(self.say("restored", count=transfer.restore(self._database, data)))
        self._refresh()

    def _deleting(self, question: str, delete: Callable[[], None]) -> Callable[[], None]:
        def confirmed() -> None:
            delete()
            self.app.consultation.saved = None  # the visit on the desk may have been among them
            self._refresh()

        return partial(self.app.confirm, question, self.say("delete"), confirmed)

    def _refresh(self) -> None:
        self._visits.refresh()
        self._data.refresh()

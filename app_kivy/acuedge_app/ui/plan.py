"""The visit's points in their order, the protocols, and saving."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from kivy.uix.widget import Widget

from acuedge.errors import AcuedgeError
from acuedge_app.store.records import EARS, Protocol, new_id
from acuedge_app.store.sheet import sheet
from acuedge_app.ui import theme
from acuedge_app.ui.widgets import Child, Field, Pill, Text, card, choice, column, filled, flow, heading, row, small

if TYPE_CHECKING:
    from acuedge_app.ui.visit import VisitScreen

_FOUND = 8


def point_card(screen: "VisitScreen", point: str, beside: str, below: str, *buttons: Child) -> Widget:
    """With its cautions, and a button that adds it to the visit or takes it out."""
    say, work, atlas = screen.say, screen.consultation, screen.app.atlas
    chosen, entry = point in work.visit.points, atlas.points.get(point)
    cautions = atlas.cautions_for(entry, "practitioner", say.language) if entry else ()
    toggle = Pill(
        say("remove" if chosen else "add"), screen.doing(work.toggle, point), "danger" if chosen else "plain", True
    )
    name = column(Text(say.coded(point), 18, theme.ACCENT), small(beside), gap=0)
    return card(
        row(name, *buttons, toggle),
        small(below) if below else None,
        *(small(f"! {text}", theme.ALARM) for text in cautions),
    )


def plan_panel(screen: "VisitScreen") -> Iterator[Child]:
    say, work, atlas, found = screen.say, screen.consultation, screen.app.atlas, column()

    def search(query: str) -> None:
        points = atlas.search(query)[:_FOUND] if query.strip() else []
        cards = [point_card(screen, point.id, say.map_of(point.id), "") for point in points]
        filled(found, cards or [small(say("no-point"))] * bool(query.strip()))

    yield from (Field("", say("search-prompt"), search), found)
    for order, point in enumerate(work.visit.points, 1):
        up = Pill("↑", screen.doing(work.move_up, point), fit=True) if order > 1 else None
        where = atlas.points[point].location[say.language] if point in atlas.points else ""
        yield point_card(screen, point, f"{order} · {say.map_of(point)}", where, up)
    yield None if work.visit.points else small(say("no-plan"))
    yield heading(say("protocols"))
    yield flow(
        *(Pill(p.name[say.language], screen.doing(work.follow, p.points), fit=True) for p in atlas.protocols.values())
    )
    yield from _own_protocols(screen)


def _own_protocols(screen: "VisitScreen") -> Iterator[Child]:
    say, app, work = screen.say, screen.app, screen.consultation
    try:
        protocols = app.database.protocols()
    except AcuedgeError as error:
        yield small(say("failed", cause=error), theme.ALARM)
        return
    for each in protocols:
        delete = partial(
            app.confirm, say("delete-named", name=each.name), say("delete"), screen.doing(app.database.delete, each)
        )
        yield row(Pill(each.name, screen.doing(work.follow, each.points)), Pill(say("delete"), delete, "danger", True))

    def keep() -> None:
        if name.text.strip():
            app.database.save(Protocol(new_id(), name.text.strip(), work.visit.points))
        else:
            app.tell(say("name-first"))

    if work.visit.points:
        name = Field("", say("protocol-prompt"), lambda _: None)
        yield row(name, Pill(say("keep-protocol"), screen.doing(keep), fit=True))


def save_panel(screen: "VisitScreen") -> Iterator[Child]:
    say, app, work = screen.say, screen.app, screen.consultation

    def save() -> None:
        if work.visit.patient.strip():
            work.save(app.database)
        else:
            app.tell(say("label-first"))

    yield Field(work.visit.patient, say("patient-prompt"), lambda text: work.change(patient=text))
    yield heading(say("ear-treated"))
    yield row(
        *(choice(say(f"treated-{ear}"), ear == work.visit.ear, screen.doing(work.change, ear=ear)) for ear in EARS)
    )
    yield small(say("comma").join(map(say.coded, work.visit.points)) or say("no-plan"))
    make_sheet = Pill(say("make-sheet"), lambda: app.save_file("points.pdf", sheet(app.advisor, work.visit, say)))
    yield row(make_sheet, Pill(say("save-visit"), screen.doing(save), "primary"))
    if work.saved == work.visit:
        yield card(
            Text(say("visit-saved", date=f"{work.visit.patient[:60]} {work.visit.date[:16]}")), ground=theme.ACCENT_WASH
        )

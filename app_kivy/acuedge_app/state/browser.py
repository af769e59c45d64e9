"""Where the user is in the atlas. A patient is never shown a point that is not for pressing."""

from dataclasses import dataclass, field

from acuedge.atlas import Point
from acuedge_app.state.drawings import BODY, drawings
from acuedge_app.state.scenes import Scene, on_drawing
from acuedge_app.state.wording import Wording

_FOUND = 12


@dataclass
class Browser:
    say: Wording
    audience: str
    group: str = "ear"  # or a meridian's code; empty for an extra point
    view: str = "ear"
    selected: str = ""
    query: str = ""
    found: list[Point] = field(default_factory=list)

    @property
    def points(self) -> list[Point]:
        return self._allowed([p for p in self.say.atlas.points.values() if self._group_of(p) == self.group])

    @property
    def views(self) -> list[str]:
        """Those that show the group: the whole body first, by how much of it they show."""
        ids = {point.id for point in self.points}
        counts = {name: len(ids & drawing.places.keys()) for name, drawing in drawings().items()}
        return sorted((name for name in counts if counts[name]), key=lambda name: (name not in BODY, -counts[name]))

    def open(self, group: str) -> None:
        self.group, self.selected = group, ""
        self.view = self.views[0]

    def turn(self, view: str) -> None:
        self.view = view

    def select(self, point: str) -> None:
        group, self.selected = self._group_of(self.say.atlas.points[point]), point
        if group != self.group or point not in drawings()[self.view].places:
            self.group, self.view = group, next(name for name, each in drawings().items() if point in each.places)

    def search(self, query: str) -> None:
        self.query, self.selected = query, ""
        self.found = self._allowed(self.say.atlas.search(query))[:_FOUND] if query.strip() else []
        if self.found:
            self.select(self.found[0].id)

    def scene(self) -> Scene:
        labels = {
            p.id: p.id if self.view in BODY and p.id != self.selected else self.say.coded(p.id) for p in self.points
        }
        return on_drawing(drawings()[self.view], labels, self.group)

    def _group_of(self, point: Point) -> str:
        return "ear" if point.id in self.say.atlas.ear_points else point.meridian or ""

    def _allowed(self, points: list[Point]) -> list[Point]:
        return [point for point in points if self.audience != "patient" or "no-pressing" not in point.cautions]

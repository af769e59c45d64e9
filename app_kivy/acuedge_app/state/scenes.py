"""A picture with marks on it: a camera's frame, a photo or a drawing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from acuedge.arrays import Array
from acuedge.atlas import Atlas
from acuedge.ear.overlay import spread
from acuedge.ear.results import XY, Ear
from acuedge_app.state.drawings import Drawing
from acuedge_app.state.live import Sight

Box = tuple[float, float, float, float]  # left, top, right, bottom


@dataclass(frozen=True, slots=True)
class Mark:
    point: str
    label: str
    xy: XY
    shape: str = "disc"  # disc; diamond if approximate; ring if out of sight; square if placed by hand


@dataclass(frozen=True, eq=False)
class Scene:
    picture: Array
    marks: Sequence[Mark] = ()
    lines: Sequence[tuple[XY, XY]] = ()
    focus: Box | None = None  # what to frame at first; by default the whole picture
    face: str = ""  # an arrow towards the face, for an ear
    drawn: bool = False


def on_ear(
    sight: Sight, labels: Mapping[str, str], moved: Mapping[str, XY] | None = None, still: bool = False
) -> Scene:
    """An ear with a warning gets no marks."""
    if not (ear := sight.ear):
        return Scene(sight.frame)
    marks = []
    for point in (ear.points[name] for name in labels if name in ear.points and not ear.warnings):
        if moved and point.id in moved:
            marks.append(Mark(point.id, labels[point.id], moved[point.id], "square"))
        elif point.xy:
            shape = "ring" if not point.visible else "disc" if point.validated else "diamond"
            marks.append(Mark(point.id, labels[point.id], point.xy, shape))
    left, top, right, bottom = ear.box
    room = 0.15 * (bottom - top)
    focus = (left - room, top - room, right + room, bottom + room) if still else None
    return Scene(sight.frame, marks, focus=focus, face=_towards_face(ear))


def on_drawing(drawing: Drawing, labels: Mapping[str, str], meridian: str = "") -> Scene:
    marks = [
        Mark(point, "" if index else label, xy, "ring" if point in _hidden() else "disc")
        for point, label in labels.items()
        for index, xy in enumerate(drawing.places.get(point, ()))
    ]
    return Scene(drawing.picture, marks, drawing.course(meridian), face="←" * ("ear:TF4" in drawing.places), drawn=True)


@cache
def _hidden() -> set[str]:
    return {point.id for point in Atlas().ear_points.values() if point.region == "inner"}


def _towards_face(ear: Ear) -> str:
    x, y = np.mean(ear.landmarks[35:39], axis=0) - np.mean(ear.landmarks[10:15], axis=0)
    return "←→"[int(x > 0)] if abs(x) >= abs(y) else "↑↓"[int(y > 0)]


def place_labels(places: Sequence[XY], widths: Sequence[float], line: float, size: XY) -> list[Box] | None:
    """Boxes in a column on each side of the marks, inside `size` and never overlapping. None if there are too many."""
    count, rows = len(places), int(size[1] // line)
    if not count:
        return []
    order = sorted(range(count), key=lambda index: places[index][0])
    least, most, gap = places[order[0]][0], places[order[-1]][0], 1.3 * line
    halves = order[: count // 2], order[count // 2 :]
    if count == 1 and most > size[0] / 2:
        halves = order, []
    wide = [max((widths[index] for index in half), default=0) for half in halves]
    if sum(wide) > size[0]:
        halves, wide = ([], order), [0, max(widths)]
    if max(map(len, halves)) > rows:
        return None
    left = min(max(least - gap, wide[0]), size[0] - wide[1])
    right = max(min(most + gap, size[0] - wide[1]), left)
    boxes: dict[int, Box] = {}
    for half, edge, leftwards in ((halves[0], left, True), (halves[1], right, False)):
        half.sort(key=lambda index: places[index][1])
        for index, top in zip(half, spread([places[index][1] for index in half], line, size[1]), strict=True):
            start = edge - widths[index] * leftwards
            boxes[index] = start, top, start + widths[index], top + line
    return [boxes[index] for index in range(count)]

"""The body and ear drawings: assets/acuedge_assets/drawings/. docs/app.md gives the part of SVG that they use."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from math import comb

import cv2
import numpy as np

from acuedge.arrays import Array
from acuedge.ear.results import XY
from acuedge_assets import DRAWINGS

SCALE = 1.5  # pixels for a unit of the drawing
BODY = ("body-front", "body-back", "body-side")
_CLOSEST_FIRST = ("ear", "hand", "foot", "face", "head", "arm", "leg", "trunk", "body")
_BRANCHES = {"BL41": "BL10", "BL55": "BL40", "ST9": "ST5"}  # where a course does not come from the point before
_FINE = 16  # OpenCV draws in sixteenths of a pixel


@dataclass(frozen=True, eq=False)
class Drawing:
    title: dict[str, str]
    places: dict[str, list[XY]]  # pixels of `picture`
    source: str

    @property
    def picture(self) -> Array:
        return _rendered(self.source)

    def course(self, meridian: str) -> list[tuple[XY, XY]]:
        """The lines between its neighbouring points, where both are in this view."""
        pairs = [(_BRANCHES.get(f"{meridian}{n}", f"{meridian}{n - 1}"), f"{meridian}{n}") for n in range(2, 68)]
        pairs += [("BL54", "BL40")] * (meridian == "BL")
        return [(self.places[a][0], self.places[b][0]) for a, b in pairs if a in self.places and b in self.places]


@cache
def drawings() -> dict[str, Drawing]:
    found = {}
    for path in sorted(DRAWINGS.glob("*.svg"), key=lambda path: (_CLOSEST_FIRST.index(path.stem.split("-")[0]), path)):
        source, places = path.read_text(encoding="utf-8"), dict[str, list[XY]]()
        for point, x, y in re.findall(r'data-point="(.+?)" cx="(.+?)" cy="(.+?)"', source):
            places.setdefault(point, []).append((SCALE * float(x), SCALE * float(y)))
        found[path.stem] = Drawing(dict(re.findall(r'<title lang="(\w+)">(.+?)<', source)), places, source)
    return found


def drawing_of(point: str) -> Drawing:
    """The closest view that shows it."""
    return next(drawing for drawing in drawings().values() if point in drawing.places)


@lru_cache(maxsize=4)
def _rendered(source: str) -> Array:
    width, height = (round(SCALE * float(size)) for size in source.split('viewBox="')[1].split('"')[0].split()[2:])
    styles = {name: dict(re.findall(r"([\w-]+):([^;]+)", body)) for name, body in re.findall(r"\.(\w+){(.+?)}", source)}
    picture = np.full((height, width, 3), 255, np.uint8)
    for name, path in re.findall(r'<path class="(\w+)" d="(.+?)"', source, re.DOTALL):
        lines, style = [np.round(line * SCALE * _FINE).astype(np.int32) for line in _lines(path)], styles[name]
        if "fill" in style:
            cv2.fillPoly(picture, lines, [*bytes.fromhex(style["fill"][1:])], cv2.LINE_AA, 4)
        if "stroke" in style:
            thickness = max(round(SCALE * float(style["stroke-width"])) - 1, 1)
            cv2.polylines(picture, lines, False, [*bytes.fromhex(style["stroke"][1:])], thickness, cv2.LINE_AA, 4)
    return picture


def _lines(path: str) -> Iterator[Array]:
    """A line is a Bézier curve too, so one formula serves L, Q and C."""
    t = np.linspace(0, 1, 12)[:, None]
    for subpath in path.split("M")[1:]:
        steps = [np.array(re.findall(r"-?[\d.]+", step), float).reshape(-1, 2) for step in re.split("[LQCZ]", subpath)]
        steps = [step if len(step) else steps[0] for step in steps]
        curves = [[before[-1], *step] for before, step in pairwise(steps)]
        yield np.concatenate(
            [sum(comb(len(c) - 1, k) * t**k * (1 - t) ** (len(c) - 1 - k) * p for k, p in enumerate(c)) for c in curves]
        )

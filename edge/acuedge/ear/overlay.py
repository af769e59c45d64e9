"""Drawing ears and their points on a picture."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from acuedge.arrays import Array
from acuedge.atlas import Atlas
from acuedge.ear.results import XY, Ear, EarPoint
from acuedge.words import words
from acuedge_assets import FONT

_MARK, _INK, _PAPER = (0, 230, 190), (15, 25, 30), (255, 255, 255)
_LINE = 1.55  # from one tag to the next, in font sizes
_ATLAS = Atlas()


def draw_overlay(
    image: Array, ears: Sequence[Ear], ids: Sequence[str] | None = None, language: str = "en", numbered: bool = False
) -> Array:
    """A marked copy of an RGB picture. Without `ids`, every visible point is marked and the validated ones are named.

    A disc is a validated point, a diamond an approximate one, and a ring one that is out of sight. A named zone is
    shaded. An ear with a warning gets its outline and what to do, and no marker.
    """
    canvas = Image.fromarray(image)
    for ear in ears:
        marked = [p for p in ear.points.values() if p.visible] if ids is None else [ear.points[name] for name in ids]
        named = {
            point: f"{order}. " * numbered + _label(point, language)
            for order, point in enumerate(marked, 1)
            if ids is not None or point.validated
        }
        _draw_ear(canvas, ear, *(([], {}) if ear.warnings else (marked, named)), language)
    return np.asarray(canvas)


def _draw_ear(canvas: Image.Image, ear: Ear, marked: list[EarPoint], named: dict[EarPoint, str], language: str) -> None:
    left, top, right, bottom = ear.box
    length, say = max(right - left, bottom - top), words(language)
    labels = sorted((point.xy, text) for point, text in named.items() if point.xy)

    # Tags shrink to fit beside the ear, and all go to one side if the other has no room.
    smallest, rooms = max(min(canvas.size) // 45, 11), (left, canvas.width - right)
    ems = max((_tag(text, 20).width / 20 for _, text in labels), default=0) + 0.5
    ideal = min(length / 15, min(canvas.size) / 24, canvas.height / (_LINE * len(labels) + 1))
    room = min(rooms) if min(rooms) / ems > 0.7 * ideal else max(rooms)
    pen = _Pen(canvas, max(int(min(ideal, room / ems)), smallest))
    fits = [side >= ems * pen.size for side in rooms]
    leftwards = (len(labels) + (ear.side == "right")) // 2 if fits[0] == fits[1] else len(labels) * fits[0]

    pen.draw.line([*ear.outline, ear.outline[0]], _PAPER, max(pen.size // 16, 1), joint="curve")
    for area in (point.area for point in named if point.area and point.visible):
        ImageDraw.Draw(canvas, "RGBA").polygon(area, (*_MARK, 70), _MARK)
    pen.column(labels[:leftwards], left - pen.size / 2, leftwards=True)
    pen.column(labels[leftwards:], right + pen.size / 2, leftwards=False)
    notes = [say[word] for word in (ear.side, *ear.warnings)]
    notes += [f"○ {say['unseen']}"] * any(point.xy and not point.visible for point in named)
    notes += [f"{text} ({say['behind']})" for point, text in named.items() if not point.xy]
    first = min(bottom + pen.size / 2, canvas.height - len(notes) * pen.line)
    for row, note in enumerate(notes):
        pen.tag(note, (left + right - pen.width(note)) / 2, first + row * pen.line)
    for point in marked:
        pen.marker(point, max(length / (70 if point in named else 130), 1.5))


def spread(levels: Sequence[float], line: float, height: float) -> list[float]:
    """The tops of tags for rising `levels`: each as level with its own as its neighbours allow, and within `height`."""
    steps = np.arange(len(levels)) * line
    wanted = np.array(levels) - line / 2 - steps
    level = (np.maximum.accumulate(wanted) + np.minimum.accumulate(wanted[::-1])[::-1]) / 2
    return list((np.maximum(np.minimum(level, height - len(levels) * line), 0) + steps).tolist())


def _label(point: EarPoint, language: str) -> str:
    name = entry.name[language] if (entry := _ATLAS.ear_points.get(point.id)) else point.name
    return f"{point.id.removeprefix('ear:')} {name}" if point.id.startswith("ear:") else name


@lru_cache(maxsize=32)
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONT, size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=128)
def _tag(text: str, size: int) -> Image.Image:
    """Kept, since a video shows the same labels in every frame."""
    tag = Image.new("RGB", (round(_font(size).getlength(text) + 0.6 * size), round(1.4 * size)), _INK)
    ImageDraw.Draw(tag).text((tag.width / 2, tag.height / 2), text, _PAPER, _font(size), anchor="mm")
    return tag


class _Pen:
    def __init__(self, canvas: Image.Image, size: int) -> None:
        self.canvas, self.draw, self.size, self.line = canvas, ImageDraw.Draw(canvas), size, _LINE * size

    def width(self, text: str) -> int:
        return _tag(text, self.size).width

    def tag(self, text: str, left: float, top: float) -> float:
        """Returns the left edge, which is moved to keep the tag in the picture."""
        left = max(min(left, self.canvas.width - self.width(text)), 0)
        self.canvas.paste(_tag(text, self.size), (round(left), round(top)))
        return left

    def column(self, labels: list[tuple[XY, str]], edge: float, leftwards: bool) -> None:
        """Tags beside the ear."""
        labels = sorted(labels, key=lambda label: label[0][1])
        tops = spread([xy[1] for xy, _ in labels], self.line, self.canvas.height)
        for (xy, text), top in zip(labels, tops, strict=True):
            inner = self.tag(text, edge - leftwards * self.width(text), top) + leftwards * self.width(text)
            self.draw.line([(inner, top + 0.7 * self.size), xy], _MARK, max(self.size // 14, 1))

    def marker(self, point: EarPoint, radius: float) -> None:
        if point.xy is None:
            return
        edge = max(round(radius / 3), 1)
        if not point.visible:
            self.draw.circle(point.xy, 1.3 * radius, None, _MARK, edge + 1)
        elif point.validated:
            self.draw.circle(point.xy, radius + edge, _MARK, _INK, edge)
        else:
            self.draw.regular_polygon((*point.xy, 1.3 * radius + edge), 4, 45, _MARK, _INK, edge)

"""A scene that can be zoomed, moved and tapped. Markers and labels keep their size at any zoom."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from kivy.clock import Clock
from kivy.core.text import Label as CoreLabel
from kivy.graphics import Color, Ellipse, InstructionGroup, Line, Quad, Rectangle, RoundedRectangle
from kivy.graphics.texture import Texture
from kivy.metrics import dp, sp
from kivy.uix.stencilview import StencilView
from kivy.utils import get_color_from_hex as rgba

from acuedge.arrays import Array
from acuedge.ear.results import XY
from acuedge_app.state.scenes import Box, Mark, Scene, place_labels
from acuedge_app.state.wording import Wording
from acuedge_app.ui import theme

_MOST_ZOOM, _REACH = 8, 26  # times; dp from a finger to the marker that it means


@lru_cache(maxsize=256)
def _lettering(text: str) -> CoreLabel:
    """The label is kept, since it redraws its texture when Android gives the app a new GL context."""
    (label := CoreLabel(text=text, font_size=sp(theme.SMALL))).refresh()
    return label


class Figure(StencilView):
    def __init__(self, say: Wording, scene: Scene | None = None) -> None:
        super().__init__()
        self.scene, self.selected, self.boxes = scene, "", list[Box]()
        self.tapped: Callable[[str], object] | None = None
        self.dragged: Callable[[str, XY], object] | None = None
        self._say, self._touches = say, list[Any]()
        self._zoom, self._shift = 1.0, np.zeros(2)
        self._texture: Texture = None
        self._blitted: Array | None = None
        self.canvas.add(layer := InstructionGroup())
        self._layer, self.redraw = layer, Clock.create_trigger(self._draw, -1)
        self.bind(pos=self.redraw, size=self.redraw)

    def show(self, scene: Scene | None, afresh: bool = False) -> None:
        self.scene = scene
        if afresh:
            self._zoom, self._shift = 1.0, np.zeros(2)
        self.redraw()

    def zoom(self, factor: float, about: XY | None = None) -> None:
        if self.scene:
            before = self.to_picture(about or self.center)
            self._zoom = min(max(self._zoom * factor, 1), _MOST_ZOOM)
            self._pan(before - self.to_picture(about or self.center))

    def to_screen(self, xy: XY) -> XY:
        scale, (x, y) = self._view()
        return self.center_x + (xy[0] - x) * scale, self.center_y - (xy[1] - y) * scale

    def to_picture(self, position: XY) -> Array:
        scale, middle = self._view()
        return np.array([position[0] - self.center_x, self.center_y - position[1]]) / scale + middle

    def on_touch_down(self, touch: Any) -> bool:
        if not (self.scene and self.collide_point(*touch.pos)):
            return False
        if touch.is_mouse_scrolling:
            self.zoom(1.2 if touch.button == "scrolldown" else 1 / 1.2, touch.pos)
            return True
        distances = {mark: math.dist(self.to_screen(mark.xy), touch.pos) for mark in self.scene.marks}
        nearest = min(distances, key=distances.__getitem__, default=None)
        touch.ud["mark"] = nearest if nearest and distances[nearest] < dp(_REACH) else None
        touch.grab(self)
        self._touches.append(touch)
        if touch.is_double_tap and not touch.ud["mark"]:
            self.zoom(2.5 if self._zoom == 1 else 0, touch.pos)
        return True

    def on_touch_move(self, touch: Any) -> bool:
        if touch.grab_current is not self or not self.scene:
            return False
        if others := [each for each in self._touches if each is not touch]:
            touch.ud["mark"] = others[0].ud["mark"] = None
            self.zoom(math.dist(touch.pos, others[0].pos) / max(math.dist(touch.ppos, others[0].pos), 1), others[0].pos)
        elif self.dragged and (mark := touch.ud["mark"]):  # by the finger's travel, so that it does not jump under it
            place = mark.xy + self.to_picture(touch.pos) - self.to_picture(touch.opos)
            x, y = np.clip(place, 0, np.array(self.scene.picture.shape[1::-1]) - 1).round(1).tolist()
            if touch.ud.setdefault("far", False) or math.dist(touch.pos, touch.opos) > dp(3):
                touch.ud["far"] = True
                self.dragged(mark.point, (x, y))
        else:
            self._pan(self.to_picture(touch.ppos) - self.to_picture(touch.pos))
        return True

    def on_touch_up(self, touch: Any) -> bool:
        if touch.grab_current is not self:
            return False
        touch.ungrab(self)
        self._touches.remove(touch)
        if self.tapped and touch.ud["mark"] and math.dist(touch.pos, touch.opos) < dp(8):
            self.tapped(touch.ud["mark"].point)
        return True

    def _focus(self) -> Box:
        assert self.scene
        return self.scene.focus or (0, 0, self.scene.picture.shape[1], self.scene.picture.shape[0])

    def _view(self) -> tuple[float, XY]:
        """Screen pixels for one of the picture's, and the place in the middle."""
        left, top, right, bottom = self._focus()
        scale = self._zoom * max(min(self.width / (right - left), self.height / (bottom - top)), 1e-3)
        return scale, ((left + right) / 2 + self._shift.item(0), (top + bottom) / 2 + self._shift.item(1))

    def _pan(self, by: Array) -> None:
        left, top, right, bottom = self._focus()
        room = np.array([right - left, bottom - top]) / 2 * (1 - 1 / self._zoom**2)
        self._shift = np.clip(self._shift + by, -room, room)
        self.redraw()

    def _draw(self, *_: Any) -> None:
        self._layer.clear()
        drawn = bool(self.scene and self.scene.drawn)
        self._add(theme.CARD if drawn else theme.NIGHT, Rectangle(pos=self.pos, size=self.size))
        if not (scene := self.scene):
            return
        (left, top), (right, bottom) = self.to_screen((0, 0)), self.to_screen(scene.picture.shape[1::-1])
        texture = self._upload(scene.picture)
        self._add(theme.WHITE, Rectangle(texture=texture, pos=(left, bottom), size=(right - left, top - bottom)))
        for start, end in scene.lines:
            self._add(theme.ACCENT, Line(points=[*self.to_screen(start), *self.to_screen(end)], width=dp(1.3)))
        places = {mark: at for mark in scene.marks if self.collide_point(*(at := self.to_screen(mark.xy)))}
        self._label({mark: at for mark, at in places.items() if mark.label}, theme.MUTED if drawn else theme.WHITE)
        radius = dp(6.5 if len(places) < 12 else 4 if len(places) < 30 or self._zoom > 2 else 3)
        for mark, at in places.items():
            self._marker(mark, at, dp(9) if mark.point == self.selected else radius)
        if scene.face:
            self._tag(self._say("face", arrow=scene.face), self.x + dp(8), self.top - dp(4), theme.ACCENT)

    def _upload(self, picture: Array) -> Texture:
        if self._texture is None or self._texture.size != picture.shape[1::-1]:
            self._texture, self._blitted = Texture.create(size=picture.shape[1::-1], colorfmt="rgb"), None
            self._texture.flip_vertical()
            self._texture.add_reload_observer(self._lost)
        if picture is not self._blitted:
            self._texture.blit_buffer(picture.tobytes(), colorfmt="rgb")
            self._blitted = picture
        return self._texture

    def _lost(self, _: Texture) -> None:
        self._blitted = None
        self.redraw()

    def _label(self, places: dict[Mark, XY], ink: str) -> None:
        """If they do not all fit, a meridian's are thinned out, and of others only the selected one is named."""
        line, top = sp(theme.SMALL) * 1.8, self.top - sp(theme.SMALL) * 2.2  # the corner is for the face's direction
        for step in (1, 2, 3, 4, 6, 0) if self.scene and self.scene.lines else (1, 0):
            kept = list(places)[::step] if step else []
            named = {mark: at for mark, at in places.items() if mark in kept or mark.point == self.selected}
            within = [(x - self.x, top - y) for x, y in named.values()]
            widths = [_lettering(mark.label).texture.width + dp(12) for mark in named]
            if (boxes := place_labels(within, widths, line, (self.width, top - self.y))) is not None:
                break
        self.boxes = boxes or []
        for (x, y), (left, upper, right, _) in zip(named.values(), self.boxes, strict=False):
            edge = min(max(x, self.x + left), self.x + right)
            self._add(ink, Line(points=[edge, top - upper - line / 2, x, y], width=dp(1)))
        for mark, (left, upper, _, _) in zip(named, self.boxes, strict=False):
            self._tag(
                mark.label, self.x + left, top - upper, theme.ACCENT if mark.point == self.selected else theme.NIGHT
            )

    def _tag(self, text: str, left: float, top: float, ground: str) -> None:
        letters, height = _lettering(text).texture, sp(theme.SMALL) * 1.65
        size, bottom = (letters.width + dp(10), height), top - height
        self._add(ground, RoundedRectangle(pos=(left, bottom), size=size, radius=[dp(6)], segments=3))
        at = round(left + dp(5)), round(bottom + (height - letters.height) / 2)
        self._add(theme.WHITE, Rectangle(texture=letters, pos=at, size=letters.size))

    def _marker(self, mark: Mark, at: XY, radius: float) -> None:
        x, y = at
        for colour, grown in ((theme.NIGHT, dp(1.5)), (theme.MARK, 0)):
            r = radius + grown
            if mark.shape == "ring":
                self._add(colour, Line(circle=(x, y, radius), width=dp(1.2) + grown * 0.7))
            elif mark.shape == "diamond":
                self._add(colour, Quad(points=[x - 1.3 * r, y, x, y - 1.3 * r, x + 1.3 * r, y, x, y + 1.3 * r]))
            elif mark.shape == "square":
                self._add(colour, Rectangle(pos=(x - r, y - r), size=(2 * r, 2 * r)))
            else:
                self._add(colour, Ellipse(pos=(x - r, y - r), size=(2 * r, 2 * r), segments=20))

    def _add(self, colour: str, shape: Any) -> None:
        self._layer.add(Color(*rgba(colour)))
        self._layer.add(shape)

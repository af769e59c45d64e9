"""The pieces that screens are built from."""

import re
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from kivy.clock import Clock
from kivy.effects.scroll import ScrollEffect
from kivy.graphics import Color, InstructionGroup, RoundedRectangle
from kivy.metrics import dp, sp
from kivy.uix.behaviors import ButtonBehavior
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.label import Label
from kivy.uix.scrollview import ScrollView
from kivy.uix.stacklayout import StackLayout
from kivy.uix.textinput import TextInput
from kivy.uix.widget import Widget
from kivy.utils import get_color_from_hex as rgba

from acuedge_app.ui import theme

_BESIDE_CHINESE = re.compile("(?<=[\u3400-\u9fff]) | (?=[\u3400-\u9fff])")  # Kivy would break the line there first
Child: TypeAlias = Widget | None  # None is left out
_BUTTONS = {  # ink, ground, edge
    "primary": (theme.WHITE, theme.ACCENT, theme.ACCENT),
    "plain": (theme.ACCENT, theme.CARD, theme.LINE),
    "danger": (theme.ALARM, theme.CARD, theme.LINE),
    "bare": (theme.ACCENT, theme.CLEAR, theme.CLEAR),
}


def grounded(widget: Widget, ground: str, edge: str | None = None, radius: float = theme.RADIUS) -> Widget:
    group, shapes = InstructionGroup(), []
    for colour, inset in [(edge, 0), (ground, dp(1))] if edge else [(ground, 0)]:
        shapes.append((RoundedRectangle(radius=[max(dp(radius) - inset, 0)]), inset))
        group.add(Color(*rgba(colour)))
        group.add(shapes[-1][0])
    widget.canvas.before.insert(0, group)

    def follow(*_: Any) -> None:
        for shape, inset in shapes:
            shape.pos, shape.size = [at + inset for at in widget.pos], [max(n - 2 * inset, 1) for n in widget.size]

    widget.bind(pos=follow, size=follow)
    follow()
    return widget


class Text(Label):
    """As tall as its lines. It reads no markup unless asked."""

    least = 0

    def __init__(self, text: str, size: int = theme.BODY, ink: str = theme.INK, fit: bool = False, **more: Any) -> None:
        """With `fit`, it is one line and as wide as that."""
        hint = (None if fit else 1, None)
        text = _BESIDE_CHINESE.sub("\u00a0", text)
        super().__init__(text=text, font_size=sp(size), color=rgba(ink), size_hint=hint, width=dp(300), **more)
        self._fit, self.pos_hint = fit, {"center_y": 0.5}
        self.bind(width=self._wrap, texture_size=self._grow)
        self._wrap()

    def _wrap(self, *_: Any) -> None:
        self.text_size = (None if self._fit else max(self.width, dp(40)), None)

    def _grow(self, *_: Any) -> None:
        self.height = max(self.texture_size[1], dp(self.least))
        if self._fit:
            self.width = max(self.texture_size[0], dp(self.least))


class Pill(ButtonBehavior, Text):
    """A button. Kivy would apply its own style to a class of that name."""

    least = theme.TOUCH

    def __init__(
        self, text: str, action: Callable[[], object], kind: str = "plain", fit: bool = False, **more: Any
    ) -> None:
        ink, ground, edge = _BUTTONS[kind]
        more = {"halign": "center", "padding": (dp(12 if fit else 4), dp(4))} | more
        super().__init__(text=text, ink=ink, fit=fit, **more)
        grounded(self, ground, edge)
        self._action = action

    def on_state(self, *_: Any) -> None:
        self.opacity = 0.6 if self.state == "down" else 1

    def on_release(self) -> None:
        self._action()


def choice(text: str, chosen: bool, action: Callable[[], object], fit: bool = False) -> Pill:
    return Pill(text, action, "primary" if chosen else "plain", fit)


class Field(TextInput):
    def __init__(self, text: str, hint: str, changed: Callable[[str], object], lines: int = 1) -> None:
        """`input_type` must be `text`, or Android's keyboard will not compose Chinese."""
        super().__init__(
            text=text, hint_text=hint, multiline=lines > 1, input_type="text", write_tab=False,
            font_size=sp(theme.BODY), foreground_color=rgba(theme.INK), hint_text_color=rgba("#6b7673"),
            cursor_color=rgba(theme.ACCENT), background_color=rgba(theme.CLEAR), padding=(dp(12), dp(12)),
            size_hint_y=None, height=dp(26) + sp(24) * lines,
        )  # fmt: skip
        grounded(self, theme.CARD, theme.MUTED)
        self.bind(text=lambda _, value: changed(value))


def heading(text: str) -> Text:
    return Text(text, theme.SMALL, theme.ACCENT, padding=(0, dp(6), 0, 0))


def small(text: str, ink: str = theme.MUTED) -> Text:
    return Text(text, theme.SMALL, ink)


def filled(layout: Widget, children: Iterable[Child]) -> Widget:
    layout.clear_widgets()
    for child in children:
        if child is not None:
            layout.add_widget(child)
    return layout


def _snug(layout: Widget, children: Iterable[Child]) -> Widget:
    layout.size_hint_y = None
    layout.bind(minimum_height=layout.setter("height"))
    layout.height = 0
    return filled(layout, children)


def column(*children: Child, gap: float = 8, padding: float = 0) -> Widget:
    return _snug(BoxLayout(orientation="vertical", spacing=dp(gap), padding=dp(padding)), children)


def row(*children: Child, padding: float = 0) -> Widget:
    return _snug(BoxLayout(spacing=dp(8), padding=dp(padding)), children)


def flow(*children: Child) -> Widget:
    return _snug(StackLayout(spacing=dp(8)), children)


def card(*children: Child, ground: str = theme.CARD) -> Widget:
    return grounded(column(*children, gap=4, padding=theme.GAP), ground, theme.LINE if ground == theme.CARD else None)


def stack(*children: Child, gap: float = 0) -> Widget:
    """A column that fills its room."""
    return filled(BoxLayout(orientation="vertical", spacing=dp(gap)), children)


class Panel(ScrollView):
    """A scrolling column that can be built again from the state, and keeps its place when it is."""

    def __init__(self, build: Callable[[], Iterable[Child]]) -> None:
        super().__init__(do_scroll_x=False, effect_cls=ScrollEffect, bar_width=dp(4))
        self.bar_color = self.bar_inactive_color = rgba(theme.MUTED + "88")
        self._build = build
        self._offset: float | None = None
        self.content = column(*build(), gap=10, padding=theme.GAP)
        self.content.bind(height=self._return)
        self.add_widget(self.content)

    def refresh(self, from_top: bool = False) -> None:
        self._offset = 0 if from_top else (1 - self.scroll_y) * max(self.content.height - self.height, 0)
        filled(self.content, self._build())
        self._return()
        Clock.schedule_once(lambda _: setattr(self, "_offset", None), 0.1)

    def _return(self, *_: Any) -> None:
        if self._offset is not None:
            self.scroll_y = 1 - min(self._offset / max(self.content.height - self.height, 1), 1)

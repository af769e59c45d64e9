"""How a screen is laid out, on a phone and on a tablet."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from kivy.core.window import Window
from kivy.metrics import dp
from kivy.uix.anchorlayout import AnchorLayout
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.modalview import ModalView
from kivy.uix.widget import Widget

from acuedge_app.ui import theme
from acuedge_app.ui.widgets import Child, Pill, Text, card, filled, row, stack

if TYPE_CHECKING:
    from acuedge_app.ui.app import AcuedgeApp


class Screen(BoxLayout):
    """The app calls `tick` for each frame, and goes to `back` on Android's back key."""

    watches = False  # whether it wants the camera
    back: Callable[[], object] | None = None

    def __init__(self, app: "AcuedgeApp") -> None:
        super().__init__(orientation="vertical")
        self.app, self.say = app, app.say

    def tick(self, elapsed: float) -> None:
        """Most screens stand still."""

    def pause(self) -> None:
        """The app has left the screen."""

    def bar(self, title: str, back: Callable[[], object] | None, *more: Child) -> Widget:
        self.back = back
        leave = Pill("←", back, "bare", fit=True, size=theme.TITLE) if back else None
        name = Text(title, theme.HEADING, padding=(dp(0 if back else 8), dp(10)))
        return row(leave, name, *more, padding=4)


def on_a_tablet() -> bool:
    return bool(min(Window.size) >= dp(600))


def narrow(*children: Child) -> Widget:
    """A column in the middle of a wide screen."""
    box = stack(*children)
    box.size_hint_max_x = dp(theme.COLUMN)
    return filled(AnchorLayout(), [box])


class Split(BoxLayout):
    """A picture above the words on an upright screen, and beside them on a wide one."""

    def __init__(self, picture: Widget, words: Widget, share: float = 1) -> None:
        """`share` is the picture's height against the words', when it is above them."""
        super().__init__()
        self._picture, self._share = picture, share
        filled(self, [picture, words])
        self.bind(size=self._turn)
        self._turn()

    def _turn(self, *_: Any) -> None:
        wide = Window.width > Window.height
        self.orientation, self._picture.size_hint_y = ("horizontal", 1) if wide else ("vertical", self._share)


def dialog(text: str, *buttons: tuple[str, Callable[[], object] | None, str]) -> None:
    """Each button is a label, what it does after closing the dialog, and a kind."""
    view = ModalView(size_hint=(None, None), background="", background_color=(0, 0, 0, 0), overlay_color=(0, 0, 0, 0.5))

    def closing(action: Callable[[], object] | None) -> Callable[[], object]:
        return lambda: (view.dismiss(animation=False), action and action())

    answers = row(*(Pill(label, closing(action), kind) for label, action, kind in buttons))
    content = card(Text(text[:600], padding=(dp(4), dp(12))), answers)
    view.width = min(Window.width - dp(32), dp(420))
    content.bind(height=view.setter("height"))
    filled(view, [content]).open(animation=False)

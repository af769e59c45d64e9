"""A figure with its zoom buttons, and a line that says what is shown."""

from functools import partial

from kivy.metrics import dp
from kivy.uix.boxlayout import BoxLayout

from acuedge_app.state.scenes import Scene
from acuedge_app.state.wording import Wording
from acuedge_app.ui import theme
from acuedge_app.ui.figure import Figure
from acuedge_app.ui.widgets import Pill, Text, filled, grounded, row


class Viewer(BoxLayout):
    def __init__(self, say: Wording, scene: Scene | None = None, caption: str = "") -> None:
        super().__init__(orientation="vertical")
        self._say, self.figure = say, Figure(say)
        self.caption = Text("", theme.SMALL, theme.INK, padding=(dp(12), dp(2)))
        zoom = [
            Pill(sign, partial(self.figure.zoom, by), "bare", True, size=22)
            for sign, by in (("－", 1 / 1.6), ("＋", 1.6))
        ]
        filled(self, [self.figure, grounded(row(self.caption, *zoom), theme.ACCENT_WASH, radius=0)])
        self.show(scene, caption)

    def show(self, scene: Scene | None, caption: str, afresh: bool = False) -> None:
        """The caption goes on to explain the markers' shapes, where they differ."""
        shapes = sorted({mark.shape for mark in scene.marks} - ({"disc"} if scene.drawn else set())) if scene else []
        key = "  ".join(self._say(f"shape-{shape}").replace(" ", "\u00a0") for shape in shapes)
        self.caption.text = f"{caption}\n{key}".strip()
        self.figure.show(scene, afresh)

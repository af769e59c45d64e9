"""Choosing a file on the desktop."""

import os
from collections.abc import Callable
from pathlib import Path

from kivy.app import App
from kivy.uix.filechooser import FileChooserListView
from kivy.uix.modalview import ModalView

from acuedge.errors import InputError
from acuedge_app.devices import Failed
from acuedge_app.ui import theme
from acuedge_app.ui.widgets import Field, Pill, column, filled, grounded, row, stack


def choose(name: str | None, use: Callable[[Path], None], failed: Failed) -> None:
    """With a `name`, a file to write; without, one to read. A path may be typed or picked."""
    app, view = App.get_running_app(), ModalView(size_hint=(0.94, 0.9), size_hint_max_x="720dp")
    files = FileChooserListView(path=str(Path.home()))
    typed = Field(str(Path.home() / (name or "")), "", lambda _: None)
    files.bind(path=lambda _, folder: setattr(typed, "text", str(Path(folder, name or ""))))
    files.bind(selection=lambda _, picked: setattr(typed, "text", "".join(picked) or typed.text))

    def path() -> Path:
        return Path(os.path.expanduser(typed.text))  # noqa: PTH111, since Path.expanduser raises on ~name

    def finish() -> None:
        view.dismiss(animation=False)
        try:
            use(path())
        except (OSError, InputError) as error:
            failed(error)

    def accept() -> None:
        if path().is_dir():
            files.path = str(path().resolve())
        elif name and path().exists():
            app.confirm(app.say("replace-file"), app.say("replace"), finish)
        else:
            finish()

    cancel = Pill(app.say("cancel"), lambda: view.dismiss(animation=False))
    controls = column(typed, row(cancel, Pill(app.say("save" if name else "open"), accept, "primary")), padding=12)
    filled(view, [stack(grounded(files, theme.NIGHT, radius=0), grounded(controls, theme.PAPER, radius=0))])
    view.open(animation=False)

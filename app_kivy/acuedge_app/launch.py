"""Starting Kivy, and building the app for a device."""

import logging
import os
import sys
from typing import TYPE_CHECKING, Any

import acuedge
from acuedge.errors import AcuedgeError
from acuedge.extras import needs_extra
from acuedge_app.devices import Device

if TYPE_CHECKING:
    from acuedge_app.ui.app import AcuedgeApp


def build_app(
    device: Device, options: dict[str, Any], profile: str | None = None, size: tuple[int, int] | None = None
) -> "AcuedgeApp":
    """`options` are the models'. Kivy must leave the arguments alone and write no log: complaints are health data."""
    advisor, tracker = acuedge.Advisor(**options), acuedge.EarTracker(**options, profile=profile)
    os.environ.update(KIVY_NO_ARGS="1", KIVY_NO_FILELOG="1", KIVY_NO_CONFIG="1", KIVY_LOG_MODE="PYTHON")
    # Without xclip there is no middle-click paste, which Kivy reports with two tracebacks.
    logging.getLogger("kivy").addFilter(lambda record: not str(record.msg).startswith("Cutbuffer"))
    with needs_extra("app"):
        from kivy.config import Config
    if size:
        require_display()
        Config.set("graphics", "width", size[0])
        Config.set("graphics", "height", size[1])
        Config.set("input", "mouse", "mouse,disable_multitouch")
    Config.set("kivy", "exit_on_escape", 0)  # Escape also closes an input method's candidates
    from acuedge_app.ui.app import AcuedgeApp

    return AcuedgeApp(device, advisor, tracker)


def require_display() -> None:
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"} & os.environ.keys():
        raise AcuedgeError("there is no display to open a window on; `acuedge ask` and `acuedge ear` need none")

"""All that the app asks of the machine that it runs on."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from acuedge_app.state.live import Frames

# For each cue, its notes: a pitch in hertz and a length in milliseconds
CUES = {
    "searching": [(330, 90)],
    "adjust": [(440, 110), (330, 160)],
    "hold": [(880, 50)],
    "captured": [(660, 110), (880, 110), (1320, 240)],
    "time-up": [(880, 200), (660, 200), (880, 300)],
}
Failed = Callable[[Exception], None]


class Device(Protocol):
    """Callbacks may come on any thread, and not at all if the user cancels."""

    folder: Path  # private to the app
    language: str

    def ask_for_camera(self, answered: Callable[[], None]) -> None: ...

    def frames(self, front: bool) -> Frames:
        """Ends if there is no camera, and raises PermissionError if it may not be used."""

    def cue(self, name: str) -> None: ...

    def keep_awake(self, awake: bool) -> None: ...

    def open_file(self, photo: bool, done: Callable[[bytes], None], failed: Failed) -> None: ...

    def save_file(self, name: str, data: bytes, done: Callable[[], None], failed: Failed) -> None: ...

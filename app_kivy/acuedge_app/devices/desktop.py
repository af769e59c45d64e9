"""Linux, macOS and Windows: OpenCV's camera or a video in its place, and a file chooser of Kivy's."""

import locale
import os
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import cv2

from acuedge.ear.image import LARGEST_FILE
from acuedge.ear.video import Video, read_frames
from acuedge.files import read_bytes, write_whole
from acuedge.quiet import silenced
from acuedge_app.devices import Failed
from acuedge_app.devices.tones import write_wave
from acuedge_app.state.live import Frames


def private_folder() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support/acuedge"
    base = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_DATA_HOME")
    return Path(base or Path.home() / ".local/share") / "acuedge"


_LARGEST_BACKUP = 4 * 10**9  # bytes


class Desktop:
    def __init__(self, folder: Path, camera: int | Video, mirrored: bool) -> None:
        self.folder, self._camera, self._mirrored = folder, camera, mirrored
        self.language = "zh" if (locale.getlocale()[0] or "").lower().startswith(("zh", "chinese")) else "en"

    def ask_for_camera(self, answered: Callable[[], None]) -> None:
        answered()

    def frames(self, front: bool) -> Frames:
        source = _replay(self._camera) if isinstance(self._camera, Video) else _camera(self._camera)
        try:
            yield from (cv2.flip(frame, 1) if self._mirrored else frame for frame in source)
        finally:
            source.close()

    def cue(self, name: str) -> None:
        if sound := _sound(name):
            sound.play()

    def keep_awake(self, awake: bool) -> None:
        """A desktop's screen outlasts a session."""

    def open_file(self, photo: bool, done: Callable[[bytes], None], failed: Failed) -> None:
        from acuedge_app.ui.chooser import choose

        choose(None, lambda path: done(read_bytes(path, LARGEST_FILE if photo else _LARGEST_BACKUP)), failed)

    def save_file(self, name: str, data: bytes, done: Callable[[], None], failed: Failed) -> None:
        from acuedge_app.ui.chooser import choose

        def write(path: Path) -> None:
            write_whole(path, data)
            done()

        choose(name, write, failed)


def _camera(index: int) -> Frames:
    capture = cv2.VideoCapture(index)
    capture.set(cv2.CAP_PROP_BUFFERSIZE, 1)
    yield from read_frames(capture)


def _replay(video: Video) -> Frames:
    """Over and over at its own pace. Like a camera, it drops frames that come too late."""
    while True:
        started = time.monotonic()
        for frame, due in video:
            if (wait := started + due - time.monotonic()) > -1 / video.rate or not due:
                time.sleep(max(wait, 0))
                yield frame
        time.sleep(1 / video.rate)


@cache
def _sound(cue: str) -> Any:
    """Silent on a machine without sound, of which the audio libraries would say a great deal."""
    with silenced(2), tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        from kivy.core.audio import SoundLoader

        write_wave(cue, path := Path(folder, "cue.wav"))
        return SoundLoader.load(str(path))

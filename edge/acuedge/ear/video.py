"""Video files as RGB frames, in and out."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import cv2

from acuedge.arrays import Array
from acuedge.ear.image import check_pixels
from acuedge.errors import InputError
from acuedge.files import staged
from acuedge.quiet import silenced

SUFFIXES = {".3gp", ".avi", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".webm", ".wmv"}


def silence_opencv() -> None:
    """For a program that reports faults itself: OpenCV and FFmpeg would add lines of their own."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


class Video:
    """Iterating gives each upright frame with its time in seconds."""

    def __init__(self, path: Path) -> None:
        try:
            path.open("rb").close()  # OpenCV names no cause, and would take some names for network addresses
        except OSError as error:
            raise InputError(error.strerror) from None
        self._path = _for_opencv(path)
        with silenced(2):  # FFmpeg would report a damaged file too
            capture = cv2.VideoCapture(self._path)
            check_pixels(capture.get(cv2.CAP_PROP_FRAME_WIDTH), capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
            readable = capture.grab()
        if not readable:
            raise InputError("not a video that can be decoded, or a damaged one")
        self.rate = capture.get(cv2.CAP_PROP_FPS) or 30
        self.frames = max(int(capture.get(cv2.CAP_PROP_FRAME_COUNT)), 0)  # as the file states it
        self._seconds = self.frames / self.rate

    def __iter__(self) -> Iterator[tuple[Array, float]]:
        capture, time = cv2.VideoCapture(self._path), 0.0
        for frame in read_frames(capture):
            time = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            yield frame, time
        if time + 1 / self.rate < 0.8 * self._seconds - 0.2:  # the stated length is only an estimate
            raise InputError(f"the video is damaged: it ends at {time:.1f} s of {self._seconds:.1f} s")


def _for_opencv(path: Path) -> str:
    name = str(path.resolve())
    if any("\ud800" <= char <= "\udfff" for char in name):  # OpenCV would crash the process
        raise InputError("a video's name and its folders' names must be valid UTF-8; rename them")
    return name


def read_frames(capture: cv2.VideoCapture) -> Iterator[Array]:
    try:
        while (frame := capture.read()[1]) is not None:
            yield cv2.cvtColor(frame, cv2.COLOR_BGR2RGB)
    finally:
        capture.release()


@contextmanager
def video_writer(path: Path, rate: float) -> Iterator[Callable[[Array], None]]:
    """A function that adds an RGB frame to an MP4 file, which appears only once it is whole."""
    writer, written = cv2.VideoWriter(), count()
    with staged(path) as scratch:

        def write(frame: Array) -> None:
            size = frame.shape[1], frame.shape[0]
            if not writer.isOpened() and not writer.open(
                _for_opencv(scratch), cv2.VideoWriter.fourcc(*"mp4v"), round(rate, 2), size
            ):
                raise InputError(f"cannot write {path}")
            writer.write(cv2.cvtColor(frame, cv2.COLOR_RGB2BGR))
            next(written)

        try:
            yield write
        finally:
            writer.release()
        with silenced(2):  # OpenCV reports no failure to write
            whole = cv2.VideoCapture(_for_opencv(scratch)).get(cv2.CAP_PROP_FRAME_COUNT) >= next(written)
        if not whole:
            raise InputError(f"cannot write {path}; is the disk full?")

"""Tracking the ear on one thread of its own, so that the window never waits for a frame."""

import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass

import cv2

from acuedge.arrays import Array
from acuedge.ear.results import Ear
from acuedge.ear.tracker import EarTracker

Frames = Generator[Array, None, None]  # upright RGB, not mirrored; each is the newest when it is asked for
_LONGEST_SIDE = 1280  # pixels; a larger picture only costs time to draw


@dataclass(frozen=True, eq=False)
class Sight:
    frame: Array
    ear: Ear | None
    time: float = 0


def shrunk(picture: Array) -> Array:
    scale = _LONGEST_SIDE / max(picture.shape)
    size = max(round(picture.shape[1] * scale), 1), max(round(picture.shape[0] * scale), 1)
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA) if scale < 1 else picture


class LiveView:
    """The camera is open only between `watch` and `rest`."""

    def __init__(self, tracker: EarTracker) -> None:
        self.sight: Sight | None = None  # the newest
        self.fault = ""  # a key of the app's words
        self._tracker = tracker
        self._wanted: list[Callable[[], Frames]] = []  # a new list for each request, so the worker can tell them apart
        self._changed = threading.Condition()
        threading.Thread(target=self._work, name="live view", daemon=True).start()

    def watch(self, source: Callable[[], Frames]) -> None:
        self._want([source])

    def rest(self) -> None:
        self._want([])

    def _want(self, wanted: list[Callable[[], Frames]]) -> None:
        with self._changed:
            self._wanted, self.sight, self.fault = wanted, None, ""
            self._changed.notify()

    def _work(self) -> None:
        while True:
            with self._changed:
                request = self._changed.wait_for(lambda: self._wanted)
            try:
                self._follow(request)
                fault = "no-camera"
            except PermissionError:
                fault = "no-permission"
            except Exception:  # the rest of the app goes on without the view
                fault = "camera-stopped"
            with self._changed:
                if self._wanted is request:
                    self._wanted, self.sight, self.fault = [], None, fault

    def _follow(self, request: list[Callable[[], Frames]]) -> None:
        self._tracker.reset()
        with closing(request[0]()) as frames:
            for frame in map(shrunk, frames):
                try:
                    ear, fault = self._tracker.update(frame), ""
                except Exception:  # the next frame may do better
                    self._tracker.reset()
                    ear, fault = None, "tracking-failed"
                with self._changed:
                    if self._wanted is not request:
                        return
                    self.sight, self.fault = Sight(frame, ear, time.monotonic()), fault

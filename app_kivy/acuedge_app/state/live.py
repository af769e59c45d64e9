"""Tracking the ear on a thread of its own, so that the window never waits for a frame."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass

import cv2

from acuedge.arrays import Array
from acuedge.ear.overlay import draw_overlay
from acuedge.ear.results import Ear
from acuedge.ear.tracker import EarTracker
from acuedge.words import words

_LONGEST_SIDE = 1280  # pixels; a larger frame only costs time to draw


@dataclass(frozen=True)
class Sight:
    frame: Array
    ear: Ear | None

    def marked(self, ids: list[str], language: str) -> Array:
        return draw_overlay(self.frame, [self.ear], ids, language) if self.ear else self.frame


class LiveView:
    def __init__(self, frames: Iterable[Array], tracker: EarTracker) -> None:
        self.sight: Sight | None = None  # the newest
        self.ended = False
        self._fault = ""
        self._stopping = threading.Event()
        self._worker = threading.Thread(target=self._follow, args=(frames, tracker), daemon=True)
        self._worker.start()

    def stop(self) -> None:
        self._stopping.set()
        self._worker.join(timeout=2)

    def status(self, language: str) -> str:
        say, sight = words(language), self.sight
        if self.ended:
            return say["stopped"].format(cause=self._fault) if self._fault else say["no-camera"]
        if sight and sight.ear:
            return "  ".join(say[word] for word in (sight.ear.side, *sight.ear.warnings))
        return say["show-ear"]

    def _follow(self, frames: Iterable[Array], tracker: EarTracker) -> None:
        try:
            for frame in frames:
                if self._stopping.is_set():
                    break
                if (scale := _LONGEST_SIDE / max(frame.shape)) < 1:
                    frame = cv2.resize(frame, None, fx=scale, fy=scale)
                self.sight = Sight(frame, tracker.update(frame))
        except Exception as error:  # shown on the screen; looking up points goes on without the view
            self._fault = str(error)
        self.sight, self.ended = None, True

"""Guiding a person who cannot see the screen, and taking the picture once the ear is sharp and steady."""

import math

from acuedge_app.state.live import Sight

_STEADY_SECONDS, _STEADY_WITHIN = 0.8, 0.04  # of ear length
_REPEAT = {"searching": 2.0, "adjust": 1.0, "hold": 0.25}  # seconds between cues


class Scan:
    def __init__(self) -> None:
        self.advice = "show-ear"  # a key of the app's words
        self._since: Sight | None = None  # the first of a steady run
        self._cued = -math.inf

    def update(self, sight: Sight) -> str | None:
        """The cue to give now, if any. `captured` means that this sight is the one to keep."""
        ear = sight.ear
        if not ear or ear.warnings:
            self._since, self.advice = None, ear.warnings[0] if ear else "show-ear"
            return self._cue("adjust" if ear else "searching", sight.time)
        self.advice = "hold-still"
        first = self._since.ear if self._since else None
        length = math.dist(ear.box[:2], ear.box[2:])
        if not (self._since and first) or math.dist(first.box, ear.box) > _STEADY_WITHIN * length:
            self._since = sight
        return "captured" if sight.time - self._since.time >= _STEADY_SECONDS else self._cue("hold", sight.time)

    def _cue(self, name: str, now: float) -> str | None:
        if now - self._cued < _REPEAT[name]:
            return None
        self._cued = now
        return name

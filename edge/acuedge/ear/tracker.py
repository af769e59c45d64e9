"""Ear points that follow one ear through a video."""

import math
import time

from acuedge.arrays import Array
from acuedge.ear.crop import Crop
from acuedge.ear.detector import closer_views
from acuedge.ear.image import load_image
from acuedge.ear.landmarker import PRESENT, SURE, Sighting
from acuedge.ear.locator import EarLocator
from acuedge.ear.profile import ProfileFile
from acuedge.ear.results import Ear
from acuedge.runtime.manifest import Folder

_CONFIRM_EVERY = 45  # frames
_RESTING_CUTOFF = 0.6  # Hz
_CUTOFF_PER_LAG = 40_000  # Hz for each squared crop side by which the markers trail the ear


class EarTracker:
    """The last frame's landmarks give the next crop, so the detector rarely runs while an ear is held."""

    def __init__(
        self,
        *,
        runtime: str = "tflite",
        threads: int = 1,
        models: Folder = None,
        precision: str | None = None,
        mirrored: bool = False,
        profile: ProfileFile = None,
    ) -> None:
        self.locator = EarLocator(runtime=runtime, threads=threads, models=models, precision=precision, profile=profile)
        self._mirrored = mirrored
        self.reset()

    def reset(self) -> None:
        """Forget the ear, as at the start of another video."""
        self._held: Sighting | None = None
        self._shape: tuple[int, ...] = ()
        self._time = 0.0
        self._searches = self._unconfirmed = 0

    def update(self, frame: Array, timestamp: float | None = None) -> Ear | None:
        """The ear in an RGB frame, or None. `timestamp` is in seconds, and defaults to now."""
        frame = load_image(frame)
        now = time.monotonic() if timestamp is None else timestamp
        followed = self._follow(frame, self._held, now) if self._held and frame.shape == self._shape else None
        self._held, self._shape, self._time = followed or self._search(frame), frame.shape, now
        return self.locator.describer.describe(self._held, frame.shape[1::-1], self._mirrored) if self._held else None

    def _follow(self, frame: Array, held: Sighting, now: float) -> Sighting | None:
        """Smooths as a One Euro filter does: hard at rest, and hardly at all in motion."""
        crop = held.crop
        seen = self.locator.landmarker.look(frame, crop)
        step = seen.keypoints - held.keypoints
        lag = float((step * step).sum()) / len(step) / abs(crop.down) ** 2
        if jumped := lag > 0.08**2:  # the crop was far off, so the points are too
            seen = self.locator.landmarker.look(frame, seen.crop)
            step = seen.keypoints - held.keypoints
        self._unconfirmed += 1
        if seen.presence < SURE or self._unconfirmed >= _CONFIRM_EVERY:  # a mug's handle can pass for an ear
            self._unconfirmed = 0
            if jumped or seen.presence < PRESENT or not self.locator.confirms(frame, seen.crop):
                return None  # after a jump it may be another thing, which must pass a search's stricter test
        elapsed = now - self._time if now > self._time else 1 / 30
        share = 1 - math.exp(-2 * math.pi * (_RESTING_CUTOFF + _CUTOFF_PER_LAG * lag) * elapsed)
        visible, quality = (3 * held.visible + seen.visible) / 4, (2 * held.quality + seen.quality) / 3
        return Sighting(held.keypoints + share * step, visible, seen.presence, seen.mirrored, quality)

    def _search(self, frame: Array) -> Sighting | None:
        """Look at the whole frame, then at one closer view, which is another each time."""
        self._searches += 1
        found = self.locator.search(frame, [Crop.whole(frame)])
        if not found and (views := closer_views(frame)):
            found = self.locator.search(frame, [views[self._searches % len(views)]])
        return found[0] if found else None

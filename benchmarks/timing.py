"""What both sides of the ear benchmark share. It must import in Face Mesh's environment too."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import cv2
import numpy as np


def swaying(picture: Any, frames: int = 60, width: int = 640, height: int = 480) -> list[Any]:
    """A clip in which a square picture fills the height and sways, as a head does before a camera."""
    clip, size = [], len(picture)
    for phase in np.linspace(0, 2 * np.pi, frames, endpoint=False):
        matrix = cv2.getRotationMatrix2D((size / 2, size / 2), 5 * np.sin(phase), height / size)
        matrix[:, 2] += np.array([width / 2 + height / 16 * np.cos(phase), height / 2]) - size / 2
        clip.append(cv2.warpAffine(picture, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE))
    return clip


def milliseconds(work: Callable[[Any], object], items: Sequence[Any]) -> list[float]:
    """The time of each call. A call that finds nothing would not be doing the whole job, so it is an error."""
    times = []
    for item in items:
        started = time.perf_counter()
        result = work(item)
        times.append((time.perf_counter() - started) * 1000)
        if result is None:
            raise RuntimeError("a timed call found nothing")
    return times

"""A phone's camera frames, as upright RGB."""

import cv2
import numpy as np

from acuedge.arrays import Array


def upright(nv21: bytes, width: int, sensor: int, display: int, front: bool) -> Array:
    """`sensor` is Camera2's SENSOR_ORIENTATION, and `display` the degrees of `Display.getRotation`.

    Android mirrors only a front camera's preview. These frames come from the sensor, so a left ear stays a left ear.
    """
    frame = cv2.cvtColor(np.frombuffer(nv21, np.uint8).reshape(-1, width), cv2.COLOR_YUV2RGB_NV21)
    clockwise = sensor + display if front else sensor - display
    return np.ascontiguousarray(np.rot90(frame, -clockwise // 90))

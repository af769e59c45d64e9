"""The cues as sound."""

import wave
from pathlib import Path

import numpy as np

from acuedge_app.devices import CUES

RATE = 22_050


def samples(cue: str) -> bytes:
    """16-bit mono."""
    times = [(pitch, np.arange(RATE * length // 1000) / RATE) for pitch, length in CUES[cue]]
    notes = [np.sin(2 * np.pi * pitch * t) * np.minimum(1, 100 * np.minimum(t, t[-1] - t)) for pitch, t in times]
    return (16_000 * np.concatenate(notes)).astype("<i2").tobytes()


def write_wave(cue: str, path: Path) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(samples(cue))

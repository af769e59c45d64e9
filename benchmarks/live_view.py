"""The app's live view in a real window: python benchmarks/live_view.py [MINUTES]."""

import sys
import tempfile
import time
from pathlib import Path
from typing import Any

STARTED = time.monotonic()


def main(folder: Path, minutes: float) -> None:
    import numpy as np

    from acuedge.checks.timing import peak_megabytes
    from acuedge.ear.image import load_image
    from acuedge.ear.video import Video, video_writer
    from acuedge_app.devices.desktop import Desktop
    from acuedge_app.launch import build_app
    from acuedge_assets import SAMPLE_EAR

    before, ear = time.monotonic(), load_image(SAMPLE_EAR)
    with video_writer(folder / "ear.mp4", 30) as write:
        for index in range(300):
            left = 80 + round(60 * np.sin(index * np.pi / 50))
            write(np.ascontiguousarray(ear[170:650, left : left + 640]))
    started = STARTED + time.monotonic() - before
    app = build_app(Desktop(folder, Video(folder / "ear.mp4"), False), {}, size=(1280, 800))
    app.settings.role = "practitioner"
    app.consultation.follow(app.atlas.protocols["nada"].points)
    from kivy.clock import Clock
    from kivy.core.window import Window

    shown: list[Any] = [None, 0, 0.0]  # the last picture, how many were new, and since when

    def count(*_: object) -> None:
        if not shown[2]:
            shown[2] = time.monotonic()
            print(f"first screen after {shown[2] - started:.2f} s", flush=True)
        if (scene := app.screen.ear.viewer.figure.scene).picture is not shown[0] and scene.marks:
            shown[:2] = scene.picture, shown[1] + 1

    def report(_: float) -> None:
        print(
            f"{shown[1] / (time.monotonic() - shown[2]):.1f} new frames a second, peak {peak_megabytes()} MB",
            flush=True,
        )
        shown[1:] = 0, time.monotonic()

    Window.bind(on_flip=count)
    Clock.schedule_interval(report, 6 * minutes)
    Clock.schedule_once(lambda _: app.stop(), 60 * minutes + 1)
    app.run()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), float(sys.argv[1]) if sys.argv[1:] else 10)

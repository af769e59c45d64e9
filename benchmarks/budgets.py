"""Cold starts, a large photo, memory and long batches, against their budgets. `make bench` runs it, on Linux."""

import io
import itertools
import sys
import tempfile
from pathlib import Path
from statistics import median

import cv2
import numpy as np
import pillow_heif
from PIL import Image
from processes import ACUEDGE, cost_of
from timing import milliseconds, swaying

from acuedge import Atlas, EarLocator
from acuedge.ear.image import load_image
from acuedge.ear.video import video_writer
from acuedge_assets import SAMPLE_EAR

BOTH_MODELS = (
    "from acuedge import Advisor, EarLocator; from acuedge_assets import SAMPLE_EAR; "
    "advisor, locator = Advisor(), EarLocator(); locator.locate(SAMPLE_EAR); "
    "[advisor.ask(text * times) for text in ('失眠多梦，', 'low back pain. ') for times in (1, 3, 6, 50)]"
)


def cold_starts() -> None:
    for command in (
        ["ask", "最近总是睡不着觉"],
        ["ask", "low back pain"],
        ["point", "hegu"],
        ["note", "咳嗽三天，脉浮"],
    ):
        seconds = median(cost_of(*ACUEDGE, *command).seconds for _ in range(9))
        print(f"acuedge {' '.join(command)}, from a cold start: {seconds:.2f} s (budget 0.5 s)")


def large_photo() -> None:
    """With a sensor's noise, and stored sideways as a phone does."""
    framed = cv2.copyMakeBorder(
        cv2.resize(load_image(SAMPLE_EAR), (2000, 2000)), 1016, 1016, 512, 512, cv2.BORDER_REPLICATE
    )
    noisy = (framed + np.random.default_rng(0).normal(0, 4, (4032, 3024, 1))).clip(0, 255).astype(np.uint8)
    locator, exif = EarLocator(), Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(noisy)).save(jpeg := io.BytesIO(), "JPEG", quality=93, exif=exif)
    pillow_heif.from_pillow(Image.fromarray(noisy)).save(heic := io.BytesIO(), quality=50, tile_size=512)
    for name, data in (("JPEG", jpeg.getvalue()), ("HEIC", heic.getvalue())):
        taken = median(milliseconds(lambda each: locator.locate(each)[0], [data] * 9))
        print(f"A 12-megapixel {name} of {len(data) / 1e6:.1f} MB, decoding included: {taken:.0f} ms (budget 150 ms)")


def batches(folder: Path) -> None:
    """Each at two sizes, so that any growth in memory shows."""
    atlas, clip = Atlas(), swaying(load_image(SAMPLE_EAR))
    terms = [
        term
        for point in atlas.body_points
        for language in ("zh", "en")
        for term, _ in atlas.indications(point, language)
    ]
    for share in (1, 10):
        (texts := folder / "texts.txt").write_text("\n".join(terms[::3][: 1_000 * share]), encoding="utf-8")
        (photos := folder / f"photos-{share}").mkdir()
        for number, frame in zip(range(100 * share), itertools.cycle(clip)):
            Image.fromarray(frame).resize((1600, 1200)).save(photos / f"{number}.jpg")
        with video_writer(video := folder / "video.mp4", 30) as write:
            for frame in itertools.islice(itertools.cycle(clip), 1_800 * share):
                write(frame)
        for name, *command in (
            (f"{1_000 * share:,} complaints", "ask", "--file", texts),
            (f"{100 * share:,} photos of 2 megapixels", "ear", photos),
            (f"A video of {share} min", "ear", video),
        ):
            cost = cost_of(*ACUEDGE, *command, "--json")
            print(f"{name}: {cost.seconds:.1f} s on {cost.cores:.1f} cores, {cost.megabytes:.0f} MB")


if __name__ == "__main__":
    cold_starts()
    large_photo()
    print(f"Both models in use: {cost_of(sys.executable, '-c', BOTH_MODELS).megabytes:.0f} MB (budget 150 MB)")
    with tempfile.TemporaryDirectory() as scratch:
        batches(Path(scratch))

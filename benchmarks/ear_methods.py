"""The ear paper's method, the mean shape and acuedge, on the same people and folds: error, size and time."""

import argparse
import os
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import cv2
import numpy as np
import torch
from timing import milliseconds

from acuedge import EarLocator
from acuedge.arrays import Array
from acuedge.ear.image import load_image
from acuedge.ear.results import Ear
from acuedge.quiet import silenced
from acuedge.runtime import Runner, tflite
from acuedge.runtime.bundle import load_model
from acuedge_assets import MODELS, OPEN_MODELS
from acuedge_export.spec import Spec
from acuedge_export.tflite import convert
from acuedge_train.checkpoint import load_checkpoint, save_checkpoint
from acuedge_train.ear import paper
from acuedge_train.ear.evaluation import trials
from acuedge_train.ear.layout import LANDMARKS, SPOTS, VALIDATED_IDS
from acuedge_train.ear.photos import Photo, read_photos
from acuedge_train.ear.scoring import Trial, by_person, score_points

ROWS = [LANDMARKS + SPOTS.index(point) for point in VALIDATED_IDS]
OPTIONS = {"runtime": "tflite", "threads": 1}
Method = Callable[[torch.Tensor, torch.Tensor], Callable[[torch.Tensor], torch.Tensor]]


def views(image: Array, ear: Ear) -> tuple[Array, Array]:
    """The nine turned views of the ear's box. acuedge's outline stands in for the paper's Mask R-CNN."""
    maps = np.array([paper.box_view(np.array(ear.outline), ear.side == "right", angle) for angle in paper.ANGLES])
    return np.array([paper.pixels(image, view) for view in maps]), maps


def mapped(places: Array, maps: Array) -> Array:
    return places @ maps[:, :, :2].mT + maps[:, None, :, 2]


def paper_cnn(data: Path, kept: Path) -> paper.PaperCnn:
    """It learns acuedge's landmarks on the real ears outside Ear210, since no set here has people's landmarks."""
    if not kept.exists():
        locator, images, landmarks = EarLocator(), [], []
        for photo in read_photos(data / "ears"):
            image = load_image(photo.path)
            for ear in locator.locate(image) if photo.source in ("ami", "awe_w") else []:
                if "small" not in ear.warnings:
                    pixels, maps = views(image, ear)
                    images.append(pixels)
                    landmarks.append(mapped(np.array(ear.landmarks), maps))
        save_checkpoint(kept, paper.fit_cnn(np.concatenate(images), np.concatenate(landmarks)).state_dict(), {})
    model = paper.PaperCnn().eval()
    model.load_state_dict(load_checkpoint(kept)[0])
    return model


def cross_validate(tried: list[Trial], maps: Array, landmarks: torch.Tensor, method: Method) -> float | None:
    """`maps` and `landmarks` have a row for each trial's nine views. A fold is the trials of one locator."""
    upright, errors = list(paper.ANGLES).index(0), list[tuple[Photo, float]]()
    places = np.array([trial.truth.keypoints for trial in tried])[:, ROWS]
    marks = torch.tensor(np.array([mapped(*pair) for pair in zip(places, maps, strict=True)])).float()
    whole = np.array([trial.truth.marked[ROWS].all() for trial in tried])
    for locator in dict.fromkeys(trial.locator for trial in tried):
        tested = np.array([trial.locator is locator for trial in tried])
        predict = method(landmarks[whole & ~tested].flatten(0, 1), marks[whole & ~tested].flatten(0, 1))
        for row in np.flatnonzero(tested):
            guess = predict(landmarks[row, upright][None]).detach().numpy()
            places = mapped(guess, cv2.invertAffineTransform(maps[row, upright])[None])[0]
            trial = tried[row]
            misses = trial.truth.misses(dict(zip(VALIDATED_IDS, places, strict=True)))
            errors += [(trial.photo, miss / trial.truth.length) for miss in misses.values()]
    return by_person("", errors).value


def int8(model: paper.PaperCnn, images: Array) -> tuple[Runner, int]:
    """With the file's size in bytes."""
    with tempfile.TemporaryDirectory() as scratch, silenced(1), silenced(2):
        path = Path(scratch) / "paper.tflite"
        convert(Spec("paper", model, "image", list(images[:, None])), {"int8": path})
        return tflite.load(path, 1), path.stat().st_size


def timed(runner: Runner, size: int) -> str:
    inputs = [{"image": np.random.default_rng(0).integers(0, 256, (1, size, size, 3), np.uint8)}] * 200
    return f"{median(milliseconds(runner.run, inputs)):.2f} ms"


def main(data: Path, folds: list[Path], kept: Path) -> None:
    torch.manual_seed(0)
    model, tried = paper_cnn(data, kept), trials(data, [OPTIONS | {"models": fold} for fold in folds])
    photos = [load_image(trial.photo.path) for trial in tried]
    pairs = [views(photo, trial.locator.locate(photo)[0]) for photo, trial in zip(photos, tried, strict=True)]
    images, maps = (np.array(each) for each in zip(*pairs, strict=True))
    with torch.no_grad():
        landmarks = torch.stack([model(torch.from_numpy(nine))["landmarks"] for nine in images])
    runner, file_size = int8(model, images[::3, 4])
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

    def row(name: str, error: float | None, size: str, time: str) -> None:
        print(f"| {name} | {error:.2%} | {size} | {time} |", flush=True)

    print("| Method | Error | Landmark model, int8 | One pass |\n|---|---|---|---|")
    row(
        "Mean shape in the box",
        cross_validate(tried, maps, landmarks, lambda _, y: lambda _: y[4::9].mean(0)[None]),
        "",
        "",
    )
    cost = f"{file_size / 1e6:.1f} MB", timed(runner, paper.SIZE)
    for name, separate in (("one joint head", False), ("a net for each point", True)):
        error = cross_validate(tried, maps, landmarks, partial(paper.fit_heads, separate=separate))
        row(f"The paper's CNN, {name}", error, *cost)
    renders_alone = trials(data, [OPTIONS | {"models": OPEN_MODELS}])
    for name, folder, each in (("acuedge, renders alone", OPEN_MODELS, renders_alone), ("acuedge", MODELS, tried)):
        size = f"{(folder / 'ear' / 'landmarks.tflite').stat().st_size / 1e6:.1f} MB"
        row(
            name,
            score_points(each)[0].value,
            size,
            timed(load_model("ear", "landmarks", "tflite", 1, folder).runner, 128),
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--folds", type=Path, nargs="+", required=True, help="the exported folds")
    parser.add_argument(
        "--keep", type=Path, default=Path("runs/paper.safetensors"), help="the paper's CNN, once trained"
    )
    arguments = parser.parse_args()
    main(arguments.data, arguments.folds, arguments.keep)

"""Which photos may score which bundle."""

from pathlib import Path
from typing import Any

from acuedge.ear.locator import EarLocator
from acuedge.runtime.bundle import load_model
from acuedge_train.ear.photos import SOURCES, Photo, read_photos
from acuedge_train.ear.robustness import score_robustness, score_slant
from acuedge_train.ear.scoring import Trial, score_detection, score_points
from acuedge_train.figures import Figure


def unseen(data: Path, model: str, options: dict[str, Any]) -> list[Photo]:
    """The photos that were held out from a bundle's model, and all of a source that it never used."""
    training = load_model("ear", model, **options).about["training"]
    sources = training.get("sources", SOURCES)
    return [
        photo
        for photo in read_photos(data / "ears")
        if photo.held_out
        or photo.person in training["held_out"]
        or (photo.source not in sources and "own" not in sources)  # a user's own photos may be any of these
    ]


def trials(data: Path, bundles: list[dict[str, Any]]) -> list[Trial]:
    """Each bundle is given by its options, and is tried on the marked people whom it never saw."""
    return [
        Trial(photo, locator)
        for options in bundles
        for locator in [EarLocator(**options)]
        for photo in unseen(data, "landmarks", options)
        if photo.marked
    ]


def score_ears(data: Path, options: dict[str, Any], folds: list[Path]) -> list[Figure]:
    """With `folds`, those bundles are scored for the points, each on its own people."""
    tried = trials(data, [options | {"models": fold} for fold in folds] or [options])
    locator = EarLocator(**options)
    return [
        *score_points(tried),
        *(score_robustness(tried) if tried else []),
        *score_detection(locator, unseen(data, "detector", options)),
        *score_slant(locator, data / "ears" / "head_model"),
    ]

"""The export specs of the two ear models."""

import cmath
import io
from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image

from acuedge.arrays import Array
from acuedge.ear.crop import Crop
from acuedge.ear.image import load_image
from acuedge_export.equalise import equalise
from acuedge_export.spec import Spec
from acuedge_train.checkpoint import load_checkpoint
from acuedge_train.ear.layout import AREAS, LANDMARKS, POINT_IDS, SPOTS, VALIDATED_IDS
from acuedge_train.ear.models import Detector, landmarks_from
from acuedge_train.ear.photos import Photo
from acuedge_train.ear.renders import SAMPLES, read_renders

# In ear lengths, for a point whose radius no cross-validation measured. `acuedge eval ear` says how often it holds.
_JUDGED_RADIUS = 0.07
_CALIBRATING = 40  # of the renders; the others check the result
_PIXELS = {"layout": "NHWC", "colour": "RGB", "range": [0, 255]}
_XY = "x and y, from 0 to 1 across the input"
_DETECTOR: dict[str, dict[str, Any]] = {
    "image": {"meaning": "the picture, centred on a black square", **_PIXELS},
    "score": {"meaning": "for each cell, the chance that it has an ear"},
    "right": {"meaning": "the chance that this is a right ear"},
    "centre": {"meaning": f"the middle of the ear's crop: {_XY}"},
    "down": {"meaning": "the direction from the crop's top to its bottom, of any length"},
    "size": {"meaning": "the crop's side, as a share of the input's"},
}
_LANDMARKS: dict[str, dict[str, Any]] = {
    "image": {"meaning": "the ear's crop, upright, and mirrored if it is a right ear", **_PIXELS},
    "landmarks": {"meaning": f"the iBUG scheme's: {_XY}"},
    "points": {"meaning": f"in the order of `points`: {_XY}"},
    "corners": {"meaning": f"the polygons of the `points` that have `corners`, one after another: {_XY}"},
    "visible": {"meaning": "for each point, the chance that it is in sight"},
    "presence": {"meaning": "the chance that the crop shows an upright left ear"},
    "covered": {"meaning": "the share of the ear that is hidden"},
    "slant": {"meaning": "degrees from square to the camera"},
}


def detector_spec(checkpoints: Path) -> Spec:
    weights, about = load_checkpoint(checkpoints / "detector.safetensors")
    model = Detector().eval()
    model.load_state_dict(weights)
    samples, unseen = _calibrated(model, checkpoints, zooms=(1, 1.5, 2, 5))
    ears = [_view(photo, crop, model.SIZE) for photo, crop in _framed(unseen, (1, 1.5, 2), 0)]
    ears = ears[::2] + [ear[:, ::-1] for ear in ears[1::2]]
    others = [_beside(photo, model.SIZE) for photo in unseen]
    labels = {"ear": [True] * len(ears) + [False] * len(others)}
    return Spec("detector", model, "image", samples, _DETECTOR, {"training": about}, _jpegs(ears + others), labels)


def landmarks_spec(checkpoints: Path) -> Spec:
    weights, about = load_checkpoint(checkpoints / "landmarks.safetensors")
    model, radii = landmarks_from(weights), about.pop("radii", {})
    points = [
        {"id": point, "validated": point in VALIDATED_IDS or point in radii, "radius": radii.get(point, _JUDGED_RADIUS)}
        | ({"corners": len(AREAS[point])} if point in AREAS else {})
        for point in POINT_IDS
    ]
    samples, unseen = _calibrated(model, checkpoints, zooms=(0.9, 1, 1.1))
    ears = _framed(unseen, (0.95,), 0) + _framed(unseen, (1.05,), 0)
    views = [_view(photo, crop, model.SIZE) for photo, crop in ears + _framed(unseen[::2], (1,), cmath.pi)]
    views += [_beside(photo, model.SIZE) for photo in unseen[1::2]]
    rows = [LANDMARKS + SPOTS.index(point) for point in POINT_IDS]
    labels = {
        "points": [crop.from_image(np.array(p.ears[0].keypoints)[rows]).round(4).tolist() for p, crop in ears],
        "length": [round(photo.ears[0].length / abs(crop.down), 4) for photo, crop in ears],
    }
    about = {"training": about, "points": points}
    return Spec("landmarks", model, "image", samples, _LANDMARKS, about, _jpegs(views), labels)


def _calibrated(model: Any, checkpoints: Path, zooms: Sequence[float]) -> tuple[list[Array], list[Photo]]:
    """Evens out the model's channels. Gives the views that it used, and the renders that it did not."""
    renders = read_renders(checkpoints / "samples", SAMPLES)
    used = renders[:_CALIBRATING]
    framed = _framed(used * 2, zooms, 0) + _framed(used, zooms, cmath.pi)
    samples = [_view(photo, crop, model.SIZE)[None] for photo, crop in framed]
    equalise(model.encoder, torch.from_numpy(np.concatenate(samples)))
    return samples, renders[_CALIBRATING:]


def _framed(photos: list[Photo], zooms: Sequence[float], turn: float) -> list[tuple[Photo, Crop]]:
    rng = np.random.default_rng(0)
    return [(p, p.ears[0].crop.scaled(cmath.rect(rng.choice(zooms), turn + rng.normal(0, 0.1)))) for p in photos]


def _beside(photo: Photo, size: int) -> Array:
    """Skin, hair or backdrop, with no ear."""
    ear = photo.ears[0].crop
    return _view(photo, Crop(ear.centre + 0.6j * ear.down, 0.5 * ear.down), size)


def _view(photo: Photo, crop: Crop, size: int) -> Array:
    """In a light of its own."""
    rng = np.random.default_rng(round(1000 * abs(crop.down)))
    light = rng.uniform(0.6, 1.3) * rng.normal(1, 0.05, 3)
    return (crop.apply(load_image(photo.path), size) * light).clip(0, 255).astype(np.uint8)


def _jpegs(views: list[Array]) -> list[str]:
    def jpeg(view: Array) -> str:
        Image.fromarray(view).save(data := io.BytesIO(), "JPEG", quality=85)
        return b64encode(data.getvalue()).decode()

    return [jpeg(view) for view in views]

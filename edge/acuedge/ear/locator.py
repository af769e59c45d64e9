"""Ear points in a still picture."""

import cmath
from dataclasses import replace

import numpy as np

from acuedge.arrays import Array
from acuedge.ear.crop import Crop
from acuedge.ear.describer import Describer
from acuedge.ear.detector import LEAST_SCORE, Detection, Detector, closer_views
from acuedge.ear.image import Photo, Picture, load_photo
from acuedge.ear.landmarker import SURE, Landmarker, Sighting
from acuedge.ear.profile import ProfileFile, load_profile
from acuedge.ear.results import Ear
from acuedge.runtime.bundle import Models, load_model

_STRICTNESS = 6  # a real ear's presence is nearly always over 0.99, and a look-alike's under 0.95
_VIEWS = [1, *(cmath.rect(scale, turn) for scale in (0.96, 1.06) for turn in (-0.08, 0.08))]


class EarLocator:
    def __init__(
        self,
        *,
        runtime: str = "tflite",
        threads: int = 1,
        models: Models = None,
        precision: str | None = None,
        profile: ProfileFile = None,
    ) -> None:
        self._detector = Detector(load_model("ear", "detector", runtime, threads, models, precision))
        model = load_model("ear", "landmarks", runtime, threads, models, precision)
        self.landmarker = Landmarker(model)
        self.describer = Describer(model.about, None if profile is None else load_profile(profile))

    def locate(self, picture: Picture | Photo, *, mirrored: bool = False) -> list[Ear]:
        """Every ear in the picture, best first. Set `mirrored` for a selfie that shows a mirror image."""
        image = (photo := load_photo(picture)).pixels
        sightings = self.search(image, [Crop.whole(image)]) or self.search(image, closer_views(image))
        return [
            self.describer.describe(self._averaged(photo, sighting), photo.size, mirrored) for sighting in sightings
        ]

    def search(self, image: Array, views: list[Crop]) -> list[Sighting]:
        """The ears on which both models agree, best first."""
        detections = [detection for view in views for detection in self._detector.detect(image, view)]
        sightings = [self._settle(image, detection) for detection in detections]
        ranked = sorted(zip(detections, sightings, strict=True), key=lambda pair: -pair[0].score * pair[1].presence)
        found: list[Sighting] = []
        for detection, sighting in ranked:
            agreed = detection.score * sighting.presence**_STRICTNESS > LEAST_SCORE
            if agreed and not any(sighting.crop.overlaps(other.crop) for other in found):
                found.append(sighting)
        return found

    def confirms(self, image: Array, crop: Crop) -> bool:
        """Whether the detector sees an ear where the landmark model does."""
        around = Crop(crop.centre, 2j * abs(crop.down))
        return any(crop.overlaps(detection.crop) for detection in self._detector.detect(image, around))

    def _settle(self, image: Array, detection: Detection) -> Sighting:
        look = self.landmarker.look
        sighting = look(image, look(image, detection.crop).crop)
        if sighting.presence < SURE:  # the detector may have taken it for the other side
            other = look(image, look(image, replace(detection.crop, mirrored=not sighting.mirrored)).crop)
            sighting = max(sighting, other, key=lambda each: each.presence)
        return sighting

    def _averaged(self, photo: Photo, sighting: Sighting) -> Sighting:
        """A still photo can afford several looks, each framed a little differently. The result is at its full size."""
        crop = sighting.crop
        views = [self.landmarker.look(photo.pixels, crop.scaled(view)) for view in _VIEWS]
        means = {
            name: np.mean([getattr(view, name) for view in views], axis=0)
            for name in ("keypoints", "visible", "quality")
        }
        means["keypoints"] = (means["keypoints"] + 0.5) * photo.size / photo.pixels.shape[1::-1] - 0.5
        return replace(sighting, **means)

"""From an ear's keypoints to the result that users get."""

from typing import Any, NamedTuple

import cv2
import numpy as np

from acuedge.arrays import Array
from acuedge.atlas import Atlas
from acuedge.ear.geometry import box_of, outline
from acuedge.ear.landmarker import LANDMARKS, Sighting
from acuedge.ear.profile import Profile
from acuedge.ear.quality import DOUBT, warnings_for
from acuedge.ear.results import Ear, EarPoint
from acuedge.errors import BundleError
from acuedge.words import words


class _Placing(NamedTuple):
    """How one point is read off a sighting."""

    name: str
    row: int  # of the keypoints
    seen_as: int | None  # the model's point whose visibility it has; None on a hidden surface
    radius: float  # ear lengths
    validated: bool
    corners: slice | None  # of the keypoints


class Describer:
    def __init__(self, about: dict[str, Any], profile: Profile | None) -> None:
        """`about` is what the manifest says of the landmark model."""
        atlas, self._profile = Atlas().ear_points, profile if profile and profile.points else None
        self._unplaced = {id: EarPoint(id, point.name["en"], None, 0.0, False, False) for id, point in atlas.items()}
        self._placings: dict[str, _Placing] = {}
        rows = LANDMARKS + len(about["points"])
        for index, point in enumerate(about["points"]):
            corners = slice(rows, rows := rows + point["corners"]) if "corners" in point else None
            if entry := atlas.get(point["id"]):
                seen_as = index if entry.region == "front" else None
                self._placings[entry.id] = _Placing(
                    entry.name["en"], LANDMARKS + index, seen_as, point["radius"], point["validated"], corners
                )
        if profile:
            if unknown := [point.anchor for point in profile.points if point.anchor not in self._placings]:
                raise BundleError(f"the profile builds on {unknown[0]}, which this model does not place")
            anchors = [self._placings[point.anchor] for point in profile.points]
            self._anchors = [anchor.row for anchor in anchors]
            self._zones = []
            for index, (point, anchor) in enumerate(zip(profile.points, anchors, strict=True)):
                fitted = anchor._replace(row=rows + index, radius=point.radius, validated=True)
                if point.id != point.anchor:
                    fitted = fitted._replace(name=point.name, corners=None)
                elif fitted.corners:
                    self._zones.append((index, fitted.corners))
                self._placings[point.id] = fitted

    def describe(self, sighting: Sighting, size: tuple[int, ...], mirrored_camera: bool) -> Ear:
        width, height = size
        right_ear, length = sighting.mirrored != mirrored_camera, sighting.crop.axis
        keypoints = self._with_profile(sighting, right_ear).round(2)
        edge = outline(keypoints).round(2)
        left, top, right, bottom = box_of(edge).tolist()
        overhang = max(-left, -top, right - width, bottom - height)
        warnings = warnings_for(sighting.quality, length, overhang, cv2.contourArea(edge.astype(np.float32)))

        places = tuple(map(tuple, keypoints.tolist()))
        shown = [False] * len(sighting.visible) if warnings else (sighting.visible > 0.5).tolist()
        tenths = 10 * length * (DOUBT if warnings else 1)
        points = self._unplaced.copy()
        for id, (name, row, seen_as, radius, validated, corners) in self._placings.items():
            x, y = xy = places[row]
            visible = seen_as is not None and shown[seen_as] and 0 <= x < width and 0 <= y < height
            points[id] = EarPoint(
                id, name, xy, int(radius * tenths) / 10, visible, validated, corners and places[corners]
            )
        return Ear(
            side="right" if right_ear else "left",
            score=round(sighting.presence, 4),
            box=(max(left, 0), max(top, 0), min(right, width), min(bottom, height)),
            outline=tuple(map(tuple, edge.tolist())),
            landmarks=places[:LANDMARKS],
            points=points,
            warnings=warnings,
            guidance=tuple(words("en")[warning] for warning in warnings),
        )

    def _with_profile(self, sighting: Sighting, right_ear: bool) -> Array:
        """The keypoints, then the profile's points. A zone moves with its point."""
        if not self._profile:
            return sighting.keypoints
        shifts = self._profile.shifts(sighting.keypoints[:LANDMARKS], sighting.crop, right_ear)
        keypoints = np.concatenate([sighting.keypoints, sighting.keypoints[self._anchors] + shifts])
        for index, corners in self._zones:
            keypoints[corners] += shifts[index]
        return keypoints

"""A practitioner's profile: for each point, a small network that moves it to where they would put it.

docs/calibration.md gives the file's format. `acuedge calibrate` fits one.
"""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from acuedge.arrays import Array
from acuedge.ear.crop import Crop
from acuedge.errors import BundleError, InputError
from acuedge.files import read_bytes, write_whole

FORMAT, FORMAT_VERSION = "acuedge-profile", 1
OWN = "ear-own:"  # starts the id of a point that is in no atlas
ProfileFile: TypeAlias = str | os.PathLike[str] | None


@dataclass(frozen=True)
class ProfilePoint:
    id: str
    name: str
    anchor: str  # the model's point that the network starts from
    radius: float  # ear lengths


@dataclass(frozen=True)
class Profile:
    points: tuple[ProfilePoint, ...]
    usual: Array  # (inputs,) the mean of `features` over the marked photos
    hidden: Array  # (points, inputs, units)
    output: Array  # (points, units, 2)
    offset: Array  # (points, 2)

    def shifts(self, landmarks: Array, crop: Crop, right_ear: bool) -> Array:
        """Pixels from each point's anchor to the point."""
        units = np.tanh((features(landmarks, crop, right_ear) - self.usual) @ self.hidden)
        return ((units[:, None] @ self.output)[:, 0] + self.offset) @ crop.matrix[:, :2].T


def features(landmarks: Array, crop: Crop, right_ear: bool) -> Array:
    """The landmarks within the ear's own crop, and its side: a hand may work differently on the two."""
    return np.append(crop.from_image(landmarks), right_ear)


_LARGEST = 100 * 10**6  # bytes
_ARRAYS = ("usual", "hidden", "output", "offset")


def save_profile(path: Path, profile: Profile, report: dict[str, Any]) -> None:
    content = {"format": FORMAT, "format_version": FORMAT_VERSION, "report": report}
    content["points"] = [asdict(point) for point in profile.points]
    content |= {name: getattr(profile, name).astype(float).round(6).tolist() for name in _ARRAYS}
    write_whole(path, json.dumps(content, ensure_ascii=False).encode() + b"\n")


def load_profile(path: str | os.PathLike[str]) -> Profile:
    try:
        content = json.loads(read_bytes(Path(path), _LARGEST))
        if content["format"] != FORMAT:
            raise KeyError("format")
        if (version := content["format_version"]) > FORMAT_VERSION:
            raise BundleError(f"{path}: profile format {version} is newer than this acuedge reads; upgrade it")
        points = (
            ProfilePoint(str(p["id"]), str(p["name"]), str(p["anchor"]), float(p["radius"])) for p in content["points"]
        )
        profile = Profile(tuple(points), *(np.array(content[name], float) for name in _ARRAYS))
        if not profile.points:  # the model already agreed with the marks
            return profile
        trial = profile.shifts(np.zeros((55, 2)), Crop(0, 1j), False)
        if (
            trial.shape != (len(profile.points), 2)
            or not np.isfinite([*trial.flat, *(p.radius for p in profile.points)]).all()
        ):
            raise ValueError("its numbers do not fit its points")
    except OSError as error:
        raise BundleError(f"{path}: {error.strerror}; expected a profile from `acuedge calibrate`") from None
    except InputError as error:
        raise BundleError(str(error)) from None
    except (ValueError, KeyError, TypeError, IndexError) as error:
        raise BundleError(f"{path}: not a profile from `acuedge calibrate`, or damaged ({error!r:.80})") from None
    return profile

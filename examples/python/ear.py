"""A photo to ear points: python ear.py MODELS/ear PHOTO [onnx]. Needs numpy, OpenCV and a runtime."""

import cmath
import json
import sys
from typing import Any, NamedTuple

import cv2
import numpy as np
from bundle import Bundle

VIEWS = [1, *(cmath.rect(scale, turn) for scale in (0.96, 1.06) for turn in (-0.08, 0.08))]


class Crop(NamedTuple):
    """A turned square of the photo. Places and directions are x + y*1j, in pixels."""

    centre: complex
    down: complex  # from the middle of its top edge to the middle of its bottom edge
    mirrored: bool  # the landmark model knows only left ears

    def to_photo(self, xy: Any) -> Any:
        right = self.down * (1j if self.mirrored else -1j)
        return self.centre + (xy[..., 0] - 0.5) * right + (xy[..., 1] - 0.5) * self.down

    def pixels(self, photo: Any, size: int) -> Any:
        grid = (np.indices((size, size))[::-1].transpose(1, 2, 0) + 0.5) / size
        places, step = self.to_photo(grid), abs(self.down) / size
        while step >= 2 and min(photo.shape[:2]) >= 2:  # halve the photo first, or sampling aliases
            height, width = photo.shape[0] // 2, photo.shape[1] // 2
            photo = cv2.resize(photo[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)
            places, step = (places - (0.5 + 0.5j)) / 2, step / 2
        return cv2.remap(photo, places.real.astype(np.float32), places.imag.astype(np.float32), cv2.INTER_LINEAR)[None]


class EarFinder:
    def __init__(self, bundle: Bundle) -> None:
        self.detector, self.landmarks = bundle.load("detector"), bundle.load("landmarks")
        self.ids = [point["id"] for point in bundle.models["landmarks"]["points"]]

    def look(self, photo: Any, crop: Crop) -> tuple[float, Crop, Any]:
        """Presence, the crop that the landmarks ask for, and the points."""
        output = self.landmarks(crop.pixels(photo, 128))
        landmarks = crop.to_photo(output["landmarks"])
        top, bottom = landmarks[3:6].mean(), landmarks[16:19].mean()
        better = Crop((top + bottom) / 2, (bottom - top) * 1.3, crop.mirrored)
        return float(output["presence"]), better, crop.to_photo(output["points"])

    def find(self, photo: Any) -> dict[str, Any]:
        """The likeliest ear of an upright RGB photo."""
        height, width = photo.shape[:2]
        whole = Crop(complex(width - 1, height - 1) / 2, max(width, height) * 1j, False)
        cells = self.detector(whole.pixels(photo, 256))
        best = {name: values[cells["score"].argmax()] for name, values in cells.items()}
        down = cmath.rect(best["size"] * abs(whole.down), cmath.phase(complex(*best["down"])))
        tries = [Crop(whole.to_photo(best["centre"]), down, side) for side in (False, True)]
        presence, crop, _ = max((self.look(photo, self.look(photo, each)[1]) for each in tries), key=lambda x: x[0])
        if best["score"] * presence**6 <= 0.48:  # both models must be sure
            return {"side": None, "points": {}}
        places = np.mean([self.look(photo, crop._replace(down=crop.down * view))[2] for view in VIEWS], axis=0)
        points = {name: [xy.real, xy.imag] for name, xy in zip(self.ids, places.round(1).tolist(), strict=True)}
        return {"side": "right" if crop.mirrored else "left", "points": points}


def read_photo(path: str) -> Any:
    """OpenCV applies the EXIF orientation, and gives BGR."""
    decoded = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
    if decoded is None:
        raise ValueError(f"{path} is no picture that OpenCV reads")
    return cv2.cvtColor(decoded, cv2.COLOR_BGR2RGB)


if __name__ == "__main__":
    print(json.dumps(EarFinder(Bundle(sys.argv[1], *sys.argv[3:])).find(read_photo(sys.argv[2]))))

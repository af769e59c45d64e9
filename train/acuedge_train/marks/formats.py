"""The label files that marking tools write: LabelMe, COCO keypoints, and Ear210 as docs/training.md lays it out."""

import base64
import json
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

from acuedge.errors import InputError
from acuedge.files import read_bytes
from acuedge_train.ear.layout import EAR210
from acuedge_train.sources import read_rows

Mark = tuple[str, float, float]  # a label, x and y


@dataclass(frozen=True)
class Entry:
    """The marks on one ear, as the file gives them."""

    photo: Path
    marks: list[Mark]
    size: tuple[float, float] | None  # the width and height that the marks refer to
    person: str = ""
    embedded: bytes | None = None  # the photo, where LabelMe kept it and its file is gone

    def __post_init__(self) -> None:
        for label, x, y in self.marks:
            if not math.isfinite(x + y):
                raise InputError(f"the place of {label!r} is not a number")


def read_entries(file: Path) -> list[Entry]:
    """No entries for a file of another kind, such as a profile."""
    try:
        if file.suffix.lower() == ".jsonl":
            return list(_ear210(file))
        content = json.loads(read_bytes(file, 10**9))
        if isinstance(content, dict) and "shapes" in content:
            return list(_labelme(file, content))
        return list(_coco(file, content)) if isinstance(content, dict) and "annotations" in content else []
    except InputError:
        raise
    except UnicodeDecodeError:
        raise InputError("not UTF-8; save it again as UTF-8") from None
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {error}") from None
    except KeyError as error:
        raise InputError(f"{error} is missing; expected LabelMe points or COCO keypoints") from None
    except (ValueError, TypeError, AttributeError, IndexError) as error:
        raise InputError(f"expected LabelMe points or COCO keypoints ({error})") from None


def _labelme(file: Path, content: dict[str, Any]) -> Iterator[Entry]:
    """A circle marks its centre. Other shapes, such as a box round the ear, are no points."""
    marks = []
    for shape in content["shapes"]:
        if shape.get("shape_type") == "circle" or len(shape["points"]) == 1:
            x, y = shape["points"][0]
            marks.append((str(shape["label"] or ""), float(x), float(y)))
    photo = _find_photo(file, content["imagePath"])
    if not photo.is_file() and (renamed := file.with_suffix(photo.suffix)).is_file():  # along with its label file
        photo = renamed
    embedded = base64.b64decode(content["imageData"]) if content.get("imageData") and not photo.is_file() else None
    yield Entry(photo, marks, _size(content, "imageWidth", "imageHeight"), embedded=embedded)


def _coco(file: Path, content: dict[str, Any]) -> Iterator[Entry]:
    categories = content["categories"] if isinstance(content["categories"], list) else [content["categories"]]
    names = {str(category["id"]): category.get("keypoints", []) for category in categories}
    images = {str(image["id"]): image for image in content["images"]}
    ears: dict[str, list[Mark]] = defaultdict(list)
    for annotation in content["annotations"]:
        labels, numbers = names[str(annotation["category_id"])], list(map(float, annotation.get("keypoints") or []))
        if numbers and len(numbers) != 3 * len(labels):
            raise InputError(
                f"annotation {annotation.get('id')} has {len(numbers)} numbers, and its category names "
                f"{len(labels)} keypoints; expected x, y and a visibility for each"
            )
        triples = zip(labels, numbers[::3], numbers[1::3], numbers[2::3], strict=False)
        ears[str(annotation["image_id"])] += [(str(label or ""), x, y) for label, x, y, marked in triples if marked]
    for key, marks in ears.items():
        image = images[key]
        size, person = _size(image, "width", "height"), str(image.get("person") or "")
        yield Entry(_find_photo(file, image["file_name"]), marks, size, person)


def _ear210(file: Path) -> Iterator[Entry]:
    for row in read_rows(file):
        if "acupoints" in row and "image" in row:
            places = enumerate(row["acupoints"])
            marks = [(EAR210[n].split("/")[0], x, y) for n, (x, y) in places if n in EAR210 and row["visible"][n]]
            yield Entry(file.parent / row["image"], marks, None, row["person"])


def _size(content: dict[str, Any], width: str, height: str) -> tuple[float, float] | None:
    return (float(content[width]), float(content[height])) if content.get(width) and content.get(height) else None


def _find_photo(file: Path, name: str) -> Path:
    """Tools keep photos beside the labels or in `images`, and may record a path of the computer that they ran on."""
    given, here = PureWindowsPath(name), file.parent  # which reads both kinds of slash
    folders = (here, here / "images", here.parent / "images", here.parent / "images" / file.stem, here.parent)
    places = [folder / path for path in (given.as_posix(), given.name) for folder in folders]
    return next((place for place in places if place.is_file()), here / given.name)

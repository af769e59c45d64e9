"""Any picture that a user brings, as an upright RGB array."""

import io
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError
from PIL.JpegImagePlugin import JpegImageFile

from acuedge.arrays import Array
from acuedge.errors import InputError
from acuedge.files import read_bytes

Picture: TypeAlias = str | os.PathLike[str] | bytes | Image.Image | Array
LARGEST_FILE = 300 * 10**6  # bytes
MOST_PIXELS, MOST_IN_JPEG = 120 * 10**6, 210 * 10**6  # a JPEG can be decoded at an eighth of its size
ENOUGH = 1500  # pixels on the shorter side; the smallest ear that the detector finds then still fills a crop
_TOO_MANY = "the picture has too many pixels; at most {} megapixels are read"


@dataclass(frozen=True, slots=True)
class Photo:
    pixels: Array  # upright RGB, perhaps at a whole fraction of its size
    size: tuple[int, int]  # the width and height of the upright picture


def load_image(picture: Picture) -> Array:
    """Decode by content, not by name, and apply the EXIF orientation."""
    return load_photo(picture, None).pixels


def load_photo(picture: Picture | Photo, enough: int | None = ENOUGH) -> Photo:
    """A picture whose shorter side is several times `enough` is decoded smaller."""
    if isinstance(picture, Photo):
        return picture
    if isinstance(picture, np.ndarray):
        if picture.dtype != np.uint8 or picture.ndim != 3 or picture.shape[2] != 3 or picture.size == 0:
            raise InputError(f"expected an RGB uint8 array of shape (H, W, 3), got {picture.dtype} {picture.shape}")
        return Photo(picture, (picture.shape[1], picture.shape[0]))
    if not isinstance(picture, str | os.PathLike | bytes | Image.Image):
        raise InputError(f"expected a path, bytes, a PIL image or an RGB array, got {type(picture).__name__}")
    try:
        if isinstance(picture, Image.Image):
            return _decoded(upright := ImageOps.exif_transpose(picture), upright.size, enough)
        with _open(picture if isinstance(picture, bytes) else read_bytes(Path(picture), LARGEST_FILE)) as image:
            check_pixels(*(size := image.size), MOST_IN_JPEG if image.format == "JPEG" else MOST_PIXELS)
            image.draft(None, (enough, enough) if enough else size)
            return _decoded(image, size, enough)
    except InputError:
        raise
    except UnidentifiedImageError:
        raise InputError("not a picture in a known format, such as JPEG, PNG, HEIC or WebP") from None
    except MemoryError:
        raise InputError("there is not enough memory for this picture") from None
    except Image.DecompressionBombError:
        raise InputError(_TOO_MANY.format(MOST_PIXELS // 10**6)) from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        cause = getattr(error, "strerror", None) or f"the picture is damaged: {' '.join(str(error).split())}"
        raise InputError(cause) from None


def check_pixels(width: float, height: float, most: int = MOST_PIXELS) -> None:
    if width * height > most:
        raise InputError(_TOO_MANY.format(most // 10**6))


def _open(data: bytes) -> Image.Image:
    if not data:
        raise InputError("the file is empty")
    if data.startswith(b"\xff\xd8\xff"):  # `Image.open` would refuse a phone's 200 megapixels
        with suppress(SyntaxError):
            return JpegImageFile(io.BytesIO(data))
    if data[4:8] == b"ftyp":  # HEIC's decoder is slow to import, and a phone has none
        import pillow_heif

        pillow_heif.register_heif_opener()
    return Image.open(io.BytesIO(data))


def _decoded(image: Image.Image, size: tuple[int, int], enough: int | None) -> Photo:
    """`size` is the stored picture's, which `image` may be a draft of."""
    stored = image.size
    ImageOps.exif_transpose(image, in_place=True)
    turned = image.size != stored
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey to white
        grey = np.asarray(image)
        image = Image.fromarray((grey >> 8 if grey.max() > 255 else grey).astype(np.uint8))
    mode = "RGBA" if image.has_transparency_data else "RGB"
    image = image if image.mode == mode else image.convert(mode)
    if enough and min(image.size) >= 2 * enough:
        image = image.reduce(min(image.size) // enough)
    if mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    return Photo(np.asarray(image), (size[1], size[0]) if turned else size)

"""The work of `acuedge ear` on each photo and video."""

import argparse
import os
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import cached_property, partial
from itertools import count, groupby
from pathlib import Path

from PIL import Image

from acuedge.arrays import Array
from acuedge.atlas import Atlas, PointList
from acuedge.batches import Result, ahead, in_order, progress
from acuedge.cli.options import jobs, model_options
from acuedge.cli.output import as_json, complain, print_whole, watched
from acuedge.ear import video
from acuedge.ear.image import LARGEST_FILE, load_image, load_photo
from acuedge.ear.locator import EarLocator
from acuedge.ear.overlay import draw_overlay
from acuedge.ear.results import Ear, EarPoint
from acuedge.ear.tracker import EarTracker
from acuedge.errors import InputError
from acuedge.files import read_bytes, staged
from acuedge.text.results import Advice
from acuedge.words import words

_PHOTOS = {".avif", ".bmp", ".gif", ".heic", ".heif", ".jfif", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"}
_OVERLAY = re.compile(r"\.points(-\d+)?$")


def files_in(folder: str) -> list[str]:
    """The photos and videos in a folder and below it, without hidden files and earlier overlays."""
    return [
        str(path)
        for path in sorted(Path(folder).rglob("*") if folder else [])
        if path.suffix.lower() in _PHOTOS | video.SUFFIXES
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and not _OVERLAY.search(path.stem)
        and not path.is_dir()
    ]


def _identity(path: Path) -> str:
    return os.path.realpath(path).casefold()  # many file systems ignore case


def _tried(work: Callable[..., Result], *arguments: object) -> Result | Exception:
    """A bad input does not stop the batch."""
    try:
        return work(*arguments)
    except BrokenPipeError:
        raise
    except (InputError, OSError, MemoryError) as error:
        return error


class Marking:
    def __init__(
        self,
        args: argparse.Namespace,
        atlas: Atlas,
        sources: list[str],
        ids: list[str] | None,
        advice: Advice | None,
        protocol: PointList | None,
    ) -> None:
        self._args, self._ids, self._advice, self._protocol = args, ids, advice, protocol if ids else None
        self._language = advice.language if advice else "en"
        self._atlas, self._say = atlas, words(self._language)
        self._taken = {_identity(Path(source)) for source in sources}
        video.silence_opencv()
        warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # such a picture is refused

    @cached_property
    def _tracker(self) -> EarTracker:
        return EarTracker(**model_options(self._args), mirrored=self._args.mirrored, profile=self._args.profile)

    def mark(self, sources: list[str]) -> int:
        """Returns the exit status. Photos are worked on side by side, and printed in order."""
        status = 0
        for source, outcome in watched(self._outcomes(sources), "Inputs", len(sources)):
            if outcome:
                complain(outcome, source, self._args.json)
                status = 1
        return status

    def _outcomes(self, sources: list[str]) -> Iterator[tuple[str, Exception | None]]:
        make = partial(EarLocator, **model_options(self._args), profile=self._args.profile)
        for videos, run in groupby(sources, lambda source: Path(source).suffix.lower() in video.SUFFIXES):
            if videos:
                yield from ((source, _tried(self._video, source)) for source in run)
                continue
            photos = ((source, self._target(source, ".jpg")) for source in run)
            for source, text in in_order(
                make, lambda tool, job: (job[0], _tried(self._photo, tool, *job)), photos, jobs(self._args)
            ):
                if isinstance(text, str):
                    print_whole(text)
                yield source, None if isinstance(text, str) else text

    def _photo(self, locator: EarLocator, source: str, target: Path | None) -> str:
        if Path(source).is_dir():
            raise InputError("the folder holds no photo or video" if source else "the path is empty")
        ears = locator.locate(
            photo := load_photo(data := read_bytes(Path(source), LARGEST_FILE)), mirrored=self._args.mirrored
        )
        if target:
            whole = photo.pixels if photo.pixels.shape[1::-1] == photo.size else load_image(data)
            with staged(target) as scratch:
                Image.fromarray(self._drawn(whole, ears)).save(scratch, quality=92)
        if self._args.json:
            return self._json(source, photo.size, ears, {"overlay": str(target)} if target else {})
        heading = source + (f" -> {target}" if target else "") + ("" if ears else f": {self._say['no-ear']}")
        return "\n".join([heading, *(line for ear in ears for line in self._lines(ear))])

    def _video(self, source: str) -> None:
        frames, target = video.Video(Path(source)), self._target(source, ".mp4")
        counts, warned = Counter[str](), Counter[str]()
        self._tracker.reset()
        shown = (watched if self._args.json else progress)(ahead(frames), "Frames", frames.frames)
        with video.video_writer(target, frames.rate) if target else nullcontext() as write:
            for index, (frame, time) in enumerate(shown):
                ears = [ear] if (ear := self._tracker.update(frame, time)) else []
                counts.update(frames=1, found=len(ears))
                warned.update(ear.warnings if ear else ())
                if write:
                    write(self._drawn(frame, ears))
                if self._args.json:
                    print_whole(self._json(source, frame.shape[1::-1], ears, {"frame": index, "time": round(time, 3)}))
        if not self._args.json:
            print(source + (f" -> {target}" if target else "") + ": " + self._say["ear-in-frames"].format_map(counts))
            for warning, number in warned.most_common():
                print(" ", self._say["unmarked-frames"].format(count=number), self._say[warning])

    def _drawn(self, image: Array, ears: list[Ear]) -> Array:
        return draw_overlay(image, ears, self._ids, self._language, numbered=self._protocol is not None)

    def _target(self, source: str, suffix: str) -> Path | None:
        """A name that is no input's, and no other overlay's."""
        if self._args.out is None:
            return None
        stem = f"{Path(source).stem}.points"
        names = (Path(self._args.out) / (stem + f"-{number}" * (number > 1) + suffix) for number in count(1))
        target = next(name for name in names if _identity(name) not in self._taken)
        self._taken.add(_identity(target))
        return target

    def _json(self, source: str, size: tuple[int, ...], ears: list[Ear], more: dict[str, object]) -> str:
        result = {"source": source, "width": size[0], "height": size[1], **more, "ears": ears}
        return as_json(
            result | {key: value for key, value in (("protocol", self._protocol), ("advice", self._advice)) if value}
        )

    def _lines(self, ear: Ear) -> Iterator[str]:
        yield "  ".join([f"  {self._say[ear.side]}  {ear.score:.2f}", *map(self._say.__getitem__, ear.warnings)])
        if ear.warnings:
            return
        ids = [name for name, point in ear.points.items() if point.validated] if self._ids is None else self._ids
        width = max(map(len, ids), default=0)
        for order, point in enumerate(map(ear.points.__getitem__, ids), 1):
            place = f"{point.xy[0]:5.0f} {point.xy[1]:5.0f}  ±{point.radius:<3.0f}" if point.xy else " " * 17
            number = f"{order}. " if self._protocol else "  "
            yield " ".join([f"  {number}{point.id:<{width}}{place} ", *self._about(point)])

    def _about(self, point: EarPoint) -> list[str]:
        """Its name, how far to trust its place, and its cautions. A profile's own point is in no atlas."""
        entry = self._atlas.ear_points.get(point.id)
        kinds = {
            "behind": not point.xy,
            "hidden": entry is not None and entry.region == "inner",
            "unseen": not point.visible,
            "approximate": not point.validated,
        }
        trust = [f"({self._say[kind]})" for kind, holds in kinds.items() if holds][:1]
        if entry is None:
            return [point.name, *trust]
        return [
            entry.name[self._language],
            *trust,
            *self._atlas.cautions_for(entry, self._args.audience, self._language),
        ]

"""The atlas's entries. A field of words maps the language, `zh` or `en`, to its text."""

from collections.abc import Mapping
from dataclasses import dataclass

Words = Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Meridian:
    code: str
    name: Words
    course: Words  # on the surface, in one sentence
    pathway: Words  # the whole of it, with its organs and branches
    disorders: tuple[Words, ...]
    source: str  # of the pathway and the disorders
    aliases: tuple[str, ...]  # other codes, such as SJ for TE, and short names


@dataclass(frozen=True, slots=True)
class Point:
    id: str
    name: Words
    pinyin: str
    aliases: tuple[str, ...]
    region: str  # of the body; on the ear: front, inner or back
    location: Words
    cautions: tuple[str, ...]  # ids of `Atlas.cautions`

    @property
    def meridian(self) -> str | None:
        """None for an extra point or an ear point."""
        return self.id[:2] if self.id[2:].isdecimal() else None


@dataclass(frozen=True, slots=True)
class Caution:
    id: str
    audiences: tuple[str, ...]
    text: Words


@dataclass(frozen=True, slots=True)
class Condition:
    id: str
    name: Words
    meridian: str
    main: tuple[str, ...]  # body points, the most important first
    more: tuple[str, ...]
    ear: tuple[str, ...]
    care: str  # `self`, or the id of the red flag or notice that the condition raises
    ear_more: tuple[str, ...]
    by_pattern: Mapping[str, tuple[str, ...]]  # the body points that are usual in each of its patterns


@dataclass(frozen=True, slots=True)
class Pattern:
    """A pattern of disharmony, with the points that are added for it whatever the condition."""

    id: str
    name: Words
    organs: tuple[str, ...]  # by their meridians' codes
    principles: tuple[str, ...]
    points: tuple[str, ...]
    ear: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class PointList:
    """A protocol, in the order of treatment; or a special category, such as the source points."""

    id: str
    name: Words
    points: tuple[str, ...]

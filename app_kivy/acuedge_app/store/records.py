"""The three things that a practitioner can save."""

import uuid
from dataclasses import dataclass, field

from acuedge.ear.results import XY

EARS = ("", "left", "right", "both")


def new_id() -> str:
    """Never all digits, or a spreadsheet would round it."""
    return "v" + uuid.uuid4().hex


@dataclass(frozen=True)
class Visit:
    id: str = field(default_factory=new_id)
    patient: str = ""  # the practitioner's label
    date: str = ""  # local time of the first save, as in 2026-03-01 14:05:09
    note: str = ""
    points: tuple[str, ...] = ()  # in the order of treatment
    ear: str = ""  # one of EARS
    pregnant: bool = False
    dismissed: tuple[str, ...] = ()  # ids of flags and notices


@dataclass(frozen=True)
class Protocol:
    id: str
    name: str
    points: tuple[str, ...]


@dataclass(frozen=True)
class Correction:
    id: str
    visit: str  # its id; the visit itself may never have been saved
    photo: bytes  # JPEG
    marks: dict[str, XY]

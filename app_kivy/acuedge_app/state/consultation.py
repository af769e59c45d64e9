"""A practitioner's visit, while it is on the screen."""

import io
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from PIL import Image

from acuedge.ear.results import XY
from acuedge.text.advisor import Advisor
from acuedge.text.results import Advice, Flag
from acuedge_app.state.dismissal import advice_for
from acuedge_app.state.live import Sight
from acuedge_app.store.database import Database
from acuedge_app.store.records import Correction, Visit, new_id


@dataclass
class Consultation:
    advisor: Advisor
    visit: Visit = field(default_factory=Visit)
    advice: Advice | None = None  # None while the note is being written
    still: Sight | None = None
    moved: dict[str, XY] = field(default_factory=dict)  # markers dragged on the still
    corrected: bool = False  # since they were last saved
    saved: Visit | None = None
    _still_id: str = ""

    @classmethod
    def of(cls, advisor: Advisor, earlier: Visit | None, repeat: bool) -> "Consultation":
        """A repeat is a new visit on the other ear. Its note comes too, with no flag dismissed."""
        if not earlier:
            return cls(advisor)
        if not repeat:
            return cls(advisor, earlier, saved=earlier)
        ear = {"left": "right", "right": "left"}.get(earlier.ear, earlier.ear)
        return cls(advisor, replace(earlier, id=new_id(), date="", ear=ear, dismissed=()))

    def change(self, **fields: Any) -> None:
        self.visit = replace(self.visit, **fields)

    def write_note(self, note: str) -> None:
        """A flag was dismissed for what the note said then, and the new words may tell of the present."""
        self.change(note=note, dismissed=())

    def read_note(self) -> None:
        self.advice = advice_for(self.advisor, self.visit)

    def set_pregnant(self, pregnant: bool) -> None:
        self.change(pregnant=pregnant)
        if self.advice:
            self.read_note()

    def toggle(self, point: str) -> None:
        self.change(points=_toggled(self.visit.points, point))

    def follow(self, protocol: tuple[str, ...]) -> None:
        """Its points come first, in its order."""
        self.change(points=tuple(dict.fromkeys(protocol + self.visit.points)))

    def move_up(self, point: str) -> None:
        points = list(self.visit.points)
        points.insert(max(points.index(point) - 1, 0), points.pop(points.index(point)))
        self.change(points=tuple(points))

    def toggle_dismissed(self, flag: Flag) -> None:
        self.change(dismissed=_toggled(self.visit.dismissed, flag.id))
        self.read_note()

    def freeze(self, sight: Sight | None) -> None:
        self.still, self.moved, self.corrected, self._still_id = sight, {}, False, new_id()

    @property
    def unsaved(self) -> bool:
        begun = bool(self.visit.note.strip() or self.visit.points or self.visit.patient)
        return self.corrected or (begun and self.visit != self.saved)

    def save(self, database: Database) -> None:
        """Under another label it is another visit, so that one patient's never replaces another's."""
        if self.saved and self.saved.patient != self.visit.patient.strip():
            self.change(id=new_id(), date="")
        self.change(patient=self.visit.patient.strip(), date=self.visit.date or f"{datetime.now():%Y-%m-%d %H:%M:%S}")
        database.save(self.visit)
        self.saved = self.visit

    def correction(self) -> Correction:
        """Saving again after more drags replaces the still's earlier correction."""
        assert self.still
        Image.fromarray(self.still.frame).save(photo := io.BytesIO(), "JPEG", quality=95)
        return Correction(self._still_id, self.visit.id, photo.getvalue(), dict(self.moved))


def _toggled(items: tuple[str, ...], item: str) -> tuple[str, ...]:
    return tuple(each for each in items if each != item) if item in items else (*items, item)

"""On-device acupuncture toolkit: a complaint to meridians and points, and ear points on a person's own ear."""

from typing import TYPE_CHECKING

from acuedge.errors import AcuedgeError, BundleError, InputError
from acuedge.lazy import importer

if TYPE_CHECKING:
    from acuedge.atlas import Atlas
    from acuedge.ear.locator import EarLocator
    from acuedge.ear.tracker import EarTracker
    from acuedge.text.advisor import Advisor
    from acuedge.text.findings import NoteReader

__all__ = ["AcuedgeError", "Advisor", "Atlas", "BundleError", "EarLocator", "EarTracker", "InputError", "NoteReader"]
_HOMES = {
    "Advisor": "text.advisor",
    "Atlas": "atlas",
    "EarLocator": "ear.locator",
    "EarTracker": "ear.tracker",
    "NoteReader": "text.findings",
}
__getattr__ = importer(__name__, _HOMES)  # so that a question in text never waits for OpenCV

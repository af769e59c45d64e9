"""On-device acupuncture toolkit: a complaint to meridians and points, and ear points on a person's own ear."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from acuedge.errors import AcuedgeError, BundleError, InputError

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


def __getattr__(name: str) -> Any:
    """Import on first use, so that a question in text never waits for OpenCV."""
    if name not in _HOMES:
        raise AttributeError(f"module 'acuedge' has no attribute {name!r}")
    return getattr(import_module(f"acuedge.{_HOMES[name]}"), name)

"""Mining a clinic's records: a feature table, its words and themes, and a report."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from acuedge_archive.archive import Archive
    from acuedge_archive.building import build
    from acuedge_archive.report.page import report_page
    from acuedge_archive.themes.mining import find_themes
    from acuedge_archive.topwords.discovery import discover_words

__all__ = ["Archive", "build", "discover_words", "find_themes", "report_page"]
_HOMES = {
    "Archive": "archive",
    "build": "building",
    "discover_words": "topwords.discovery",
    "find_themes": "themes.mining",
    "report_page": "report.page",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command line starts without the extra's packages."""
    if name not in _HOMES:
        raise AttributeError(f"module 'acuedge_archive' has no attribute {name!r}")
    return getattr(import_module(f"acuedge_archive.{_HOMES[name]}"), name)

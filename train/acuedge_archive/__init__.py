"""Mining a clinic's records: a feature table, its words and themes, and a report."""

from typing import TYPE_CHECKING

from acuedge.lazy import importer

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
__getattr__ = importer(__name__, _HOMES)  # so that the command line starts without the extra's packages

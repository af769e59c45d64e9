"""A table's rows as visits. Names and identifiers end here: a patient becomes a number."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from acuedge.errors import InputError
from acuedge_archive.records.dates import read_dates
from acuedge_archive.records.headers import CLINICAL, PRIVATE, Headers, key_of
from acuedge_archive.records.privacy import Patients
from acuedge_archive.records.rows import visits_in
from acuedge_archive.records.tables import read_sheets

_FIRST = re.compile(r"true|yes|y|是|第?(?:0?1|一)[诊次]?|[初首].{0,3}|(?:new|first|1st|initial)\b.*")
_LATER = re.compile(r"false|no|n|否|第?[\d二三四五六七八九十]+[诊次]?|.*[复再].*|follow.*|return.*|repeat.*|revisit")


@dataclass(slots=True)
class Visit:
    cells: dict[str, str]  # by field, normalised; none is empty
    patient: int
    day: date | None = None
    first: bool = True


def read_visits(
    path: Path, columns: Mapping[str, str], where: Mapping[str, str], encoding: str, dates: str | None,
    tell: Callable[[str], object],
) -> list[Visit]:  # fmt: skip
    headers = Headers(columns)
    sheets = read_sheets(path, headers.count, encoding, "name its encoding, such as --encoding gb18030 or utf-16")
    present = {key_of(header) for sheet in sheets for header in sheet.header}
    listed = ", ".join(filter(None, max((sheet.header for sheet in sheets), key=headers.count)))
    for header in [*columns, *where]:
        if key_of(header) not in present:
            raise InputError(f"{path}: no column is headed {header!r}; the headers are {listed:.300}")
    fields = [headers.fields(sheet.header).keys() for sheet in sheets]
    richest = max(fields, key=lambda found: (not found.isdisjoint(CLINICAL), len(found)))
    if richest.isdisjoint(CLINICAL):
        raise InputError(
            f"{path}: no header names symptoms, a diagnosis or a treatment, among {listed:.300}; "
            "say which does, such as --column symptoms=HEADER"
        )
    visits, patients = [], Patients()
    for sheet, found in zip(sheets, fields, strict=True):
        if found.isdisjoint(CLINICAL) or 2 * len(found & richest) <= len(richest):
            tell(f"{sheet.name}: passed over, since its headers are not those of the visits")
            continue
        for cells in visits_in(sheet, headers, where, tell):
            patient = patients.number(*(cells.get(field, "") for field in ("patient_id", "name", "gender")))
            visits.append(Visit({field: cell for field, cell in cells.items() if field not in PRIVATE}, patient))
    if not any(not visit.cells.keys().isdisjoint(CLINICAL) for visit in visits):
        raise InputError(f"{path}: the table holds no visit" + " that --where allows" * bool(where))
    _date(visits, dates, tell)
    _mark_first(visits)
    return visits


def _date(visits: list[Visit], order: str | None, tell: Callable[[str], object]) -> None:
    cells = [visit.cells.pop("visit_date", "") for visit in visits]
    dates = read_dates([cell for cell in cells if cell], order)
    for visit, cell in zip(visits, cells, strict=True):
        visit.day = dates.get(cell)
    if unread := [cell for cell in cells if cell and not dates[cell]]:
        tell(f"{len(unread):,} dates, such as {unread[0]!r:.40}, are no date; those patients keep the table's order")


def _mark_first(visits: list[Visit]) -> None:
    """As the table says; or else a patient's earliest day, which may have several rows; or else the first row."""
    by_patient = defaultdict(list)
    for visit in visits:
        by_patient[visit.patient].append(visit)
    for own in by_patient.values():
        dates = [visit.day for visit in own if visit.day]
        earliest = min(dates) if len(dates) == len(own) else None
        for visit in own:
            said = visit.cells.pop("first_visit", "")
            if _FIRST.fullmatch(said) or _LATER.fullmatch(said):
                visit.first = bool(_FIRST.fullmatch(said))
            else:
                visit.first = visit.day == earliest if earliest else visit is own[0]

"""A table's rows as visits. Names and identifiers end here: a patient becomes a number."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from acuedge.errors import InputError
from acuedge.text.normalise import LONGEST_TEXT, normalise
from acuedge_archive.features.lexicon import lexicon
from acuedge_archive.records.dates import read_dates
from acuedge_archive.records.headers import CLINICAL, PRIVATE, Headers, key_of
from acuedge_archive.records.tables import Sheet, read_sheets

_MISSING = {
    "-",
    "--",
    "—",
    "——",
    "/",
    "?",
    "无",
    "不详",
    "未知",
    "暂无",
    "n/a",
    "#n/a",
    "na",
    "nan",
    "none",
    "null",
    "nil",
}
_IDENTIFIERS = re.compile(r"(?<![\w.+-])[a-z0-9._+-]+@[a-z0-9.-]+|\d{7,}x?|\d{3,4}[ -]\d{3,4}[ -]\d{4}", re.ASCII)
_FIRST = re.compile(r"true|yes|y|1|是|[初首一]诊?|第[1一][诊次]|new\b.*|first\b.*|initial\b.*")
_LATER = re.compile(r"false|no|n|\d+|否|.*[复再].*|.+[诊次]|follow.*|return.*|repeat.*|revisit")
_SINGLE = ("patient_id", "gender", "age", "visit_date", "first_visit")  # several columns of these are not joined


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
    usable = [sheet for sheet in sheets if not headers.fields(sheet.header).keys().isdisjoint(CLINICAL)]
    if not usable:
        raise InputError(
            f"{path}: no header names symptoms, a diagnosis or a treatment, among {listed:.300}; "
            "say which does, such as --column symptoms=HEADER"
        )
    visits, patients = [], dict[object, int]()
    for sheet in sheets:
        if not any(sheet is each for each in usable):
            tell(f"{sheet.name}: passed over, since no header names symptoms, a diagnosis or a treatment")
            continue
        for cells, person in _records(sheet, headers, where, tell):
            visits.append(Visit(cells, patients.setdefault(person or object(), len(patients) + 1)))
    if not any(not visit.cells.keys().isdisjoint(CLINICAL) for visit in visits):
        raise InputError(f"{path}: the table holds no visit" + " that --where allows" * bool(where))
    _date(visits, dates, tell)
    _mark_first(visits)
    return visits


def _records(
    sheet: Sheet, headers: Headers, where: Mapping[str, str], tell: Callable[[str], object]
) -> Iterator[tuple[dict[str, str], str]]:
    """Each row's cells, and what tells its patient from others."""
    fields, keys = headers.fields(sheet.header), [key_of(header) for header in sheet.header]
    for column in sheet.listed.intersection(fields.get("symptoms", [])):
        fields["symptoms"].remove(column)
        fields.setdefault("symptom_list", []).append(column)
    private = [column for field in PRIVATE for column in fields.get(field, [])]
    fields = {field: found[:1] if field in _SINGLE else sorted(found) for field, found in fields.items() if found}
    used = {column: field for field, found in fields.items() for column in found}
    tell(
        f"{sheet.name}: "
        + ", ".join(f"{each} → {used.get(at, 'not read')}" for at, each in enumerate(sheet.header) if each)
    )
    if not all(key_of(header) in keys for header in where):
        return
    wanted = [(keys.index(key_of(header)), normalise(value).strip()) for header, value in where.items()]
    for number, given in sheet.rows:
        if list(given) == sheet.header or any(normalise(given[column]) != value for column, value in wanted):
            continue
        row = {column: normalise(given[column]).strip() for column in {*used, *private}}
        row = {column: "" if cell in _MISSING else cell for column, cell in row.items()}
        cells = {field: "\n".join(filter(None, map(row.get, found))) for field, found in fields.items()}
        person = re.sub(r"^0+(?=\d+$)", "", cells.get("patient_id", "")) or cells.get("name", "").replace(" ", "")
        cells = {field: cell for field, cell in cells.items() if cell and field not in PRIVATE}
        if max(map(len, cells.values()), default=0) > LONGEST_TEXT:
            raise InputError(f"{sheet.name}: row {number} has a cell of more than {LONGEST_TEXT:,} characters")
        secrets = _secrets([row[column] for column in private])
        if cells:
            yield {f: _scrubbed(cell, secrets) if f in CLINICAL else cell for f, cell in cells.items()}, person


def _secrets(cells: Sequence[str]) -> list[str]:
    """A small number would match a dose, and a patient called 白芷 must not take the herb with her."""
    parts = {part for cell in cells for part in (cell, cell.replace(" ", ""), *re.split(r"[ ,]+", cell))}
    long = (part for part in parts if len(part) >= (5 if part.isdecimal() else 3 if part.isascii() else 2))
    return sorted((part for part in long if part not in lexicon().ordinary), key=lambda part: (-len(part), part))


def _scrubbed(cell: str, secrets: list[str]) -> str:
    for secret in secrets:
        if secret in cell:
            edges = (r"(?<![a-z0-9])", r"(?![a-z0-9])") if secret.isascii() else ("", "")
            cell = re.sub(re.escape(secret).join(edges), "\n", cell)
    return _IDENTIFIERS.sub("\n", cell)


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

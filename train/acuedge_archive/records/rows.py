"""A sheet's rows as cells by field, without the footers, dittos and continuation rows of a table kept by hand."""

import re
from collections.abc import Callable, Iterator, Mapping

from acuedge.errors import InputError
from acuedge.text.normalise import LONGEST_TEXT, normalise
from acuedge_archive.features.prescriptions import PRESCRIBED, prescribed
from acuedge_archive.records.headers import CLINICAL, PRIVATE, Headers, key_of
from acuedge_archive.records.privacy import scrubbed, secrets_in
from acuedge_archive.records.tables import Sheet

_MISSING = re.compile(r"[-—/?]+|无|不详|未知|暂无|未查|#?n/?a|nan|none|null|nil|#[a-z/0]+[!?]")
_DITTO = {"同上", '"', "〃", "''", "ditto", "same", "same as above", "as above"}
_FOOTER = re.compile(
    r"(?:合计|总计|小计|(?:grand |sub)?totals?)(?:[: ]*\d.*|:)?|共\d+[条人例].*"
    r"|(?:制表|审核|打印|导出|printed|exported)[\w ]{0,4}:.*"
)
_SINGLE = ("patient_id", "gender", "age", "visit_date", "first_visit")  # of several columns, the first filled counts
_ROW_NUMBERS = ("id", "编号")  # may number the visits, and not the patients
Cells = dict[str, str]


def visits_in(
    sheet: Sheet, headers: Headers, where: Mapping[str, str], tell: Callable[[str], object]
) -> Iterator[Cells]:
    """Normalised, and none empty. A row that only adds one herb or point belongs to the row above."""
    fields = _fields(sheet, headers)
    used = {column: field for field, found in fields.items() for column in found}
    told = (f"{header} → {used.get(column, 'not read')}" for column, header in enumerate(sheet.header) if header)
    tell(f"{sheet.name}: {', '.join(told)}")
    if not (named := "patient_id" in fields or "name" in fields):
        tell("no column says who the patient is, so each row counts as a new one, and no name is taken out of the text")
    last: Cells = {}
    for cells in _rows(sheet, fields, where):
        treatments = {field: cell for field, cell in cells.items() if field in PRESCRIBED}
        rest = cells.items() - treatments.items()
        if named and last and treatments and rest <= last.items() and (not rest or _is_one(cells, treatments)):
            last |= {field: f"{last.get(field, '')}\n{cell}" for field, cell in treatments.items()}
            continue
        if last:
            yield last
        last = cells
    if last:
        yield last


def _is_one(cells: Cells, treatments: Cells) -> bool:
    return ("patient_id" in cells or "name" in cells) and len(prescribed("\n".join(treatments.values()))) == 1


def _fields(sheet: Sheet, headers: Headers) -> dict[str, list[int]]:
    fields = headers.fields(sheet.header)
    for column in sheet.listed.intersection(fields.get("symptoms", [])):
        fields["symptoms"].remove(column)
        fields.setdefault("symptom_list", []).append(column)
    for column in fields.get("patient_id", [])[:1] if "name" in fields else ():
        counting = all(
            row[column] == str(at) for at, (_, row) in enumerate(sheet.rows[:50], 1) if row[column].isdecimal()
        )
        if key_of(sheet.header[column]) in _ROW_NUMBERS and counting and sheet.rows and sheet.rows[0][1][column] == "1":
            fields["patient_id"].remove(column)
    return {field: found if field in _SINGLE else sorted(found) for field, found in fields.items() if found}


def _rows(sheet: Sheet, fields: dict[str, list[int]], where: Mapping[str, str]) -> Iterator[Cells]:
    keys = [key_of(header) for header in sheet.header]
    if not all(key_of(header) in keys for header in where):
        return
    wanted = {keys.index(key_of(header)): normalise(value).strip() for header, value in where.items()}
    private = [column for field in PRIVATE for column in fields.get(field, [])]
    columns, row = {*wanted, *(column for found in fields.values() for column in found)}, dict[int, str]()
    for number, given in sheet.rows:
        if list(given) == sheet.header or _FOOTER.fullmatch(normalise(next(filter(None, given))[:80])):
            continue
        plain = ((column, normalise(given[column]).strip()) for column in columns)
        row = {
            at: row.get(at, "") if cell in _DITTO else "" if _MISSING.fullmatch(cell) else cell for at, cell in plain
        }
        if not wanted.items() <= row.items():
            continue
        cells, secrets = {}, secrets_in([row[column] for column in private])
        for field, found in fields.items():
            cell = "\n".join([row[column] for column in found if row[column]][: 1 if field in _SINGLE else None])
            if len(cell) > LONGEST_TEXT:
                raise InputError(f"{sheet.name}: row {number} has a cell of more than {LONGEST_TEXT:,} characters")
            if cell:
                cells[field] = scrubbed(cell, secrets) if field in CLINICAL else cell
        if cells.keys() - PRIVATE:
            yield cells

"""Saved records as files: a table of visits, a backup of everything, and corrections for `acuedge calibrate`."""

import csv
import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping

from PIL import Image

from acuedge.ear.image import load_photo
from acuedge.errors import InputError
from acuedge.files import text_of
from acuedge.spreadsheets import csv_bytes, unguarded
from acuedge_app.store.database import Database, Record
from acuedge_app.store.records import EARS, Correction, Protocol, Visit

FORMAT_VERSION = 1
_COLUMNS = ["visit_id", "patient_id", "visit_date", "symptoms", "acupoints", "ear", "pregnant", "dismissed_flags"]
_TABLE, _REST = "visits.csv", "acuedge-backup.json"
_UNREADABLE = (zipfile.BadZipFile, zlib.error, csv.Error, EOFError, RuntimeError)  # the last for a zip with a password


def visits_table(database: Database) -> bytes:
    rows = [
        [v.id, v.patient, v.date, v.note, "; ".join(v.points), v.ear, "yes" * v.pregnant, "; ".join(v.dismissed)]
        for v in reversed(database.visits())
    ]
    return csv_bytes([_COLUMNS, *rows])


def backup(database: Database) -> bytes:
    corrections = database.corrections()
    rest = {
        "format_version": FORMAT_VERSION,
        "protocols": [vars(protocol) for protocol in database.protocols()],
        "corrections": [{"id": each.id, "visit": each.visit, "marks": each.marks} for each in corrections],
    }
    photos = {f"photos/{each.id}.jpg": each.photo for each in corrections}
    return _zipped({_TABLE: visits_table(database), _REST: json.dumps(rest, ensure_ascii=False).encode(), **photos})


def restore(database: Database, data: bytes) -> int:
    """From a backup or its table. It adds what is missing and changes nothing else. Returns how many it added."""
    try:
        records = list(_backup(data) if data.startswith(b"PK") else _visits(data))
    except InputError:
        raise
    except (*_UNREADABLE, KeyError, ValueError, TypeError, AttributeError) as error:
        raise InputError(f"not a backup or a table from this app, or a damaged one ({error!s:.80})") from None
    return database.save(*records, replace=False)


def corrections_zip(database: Database) -> bytes:
    """LabelMe files, in a folder for each person. No label of a patient is in it."""
    files, people, labels_of = {}, dict[str, int](), {visit.id: visit.patient for visit in database.visits()}
    for number, each in enumerate(database.corrections(), 1):
        width, height = Image.open(io.BytesIO(each.photo)).size
        shapes = [{"label": point, "points": [xy], "shape_type": "point"} for point, xy in each.marks.items()]
        labels = {"shapes": shapes, "imagePath": f"{number}.jpg", "imageData": None}
        stem = f"person-{people.setdefault(labels_of.get(each.visit, each.visit), len(people) + 1)}/{number}"
        files[f"{stem}.json"] = json.dumps(labels | {"imageWidth": width, "imageHeight": height}).encode()
        files[f"{stem}.jpg"] = each.photo
    return _zipped(files)


def _backup(data: bytes) -> Iterator[Record]:
    with zipfile.ZipFile(io.BytesIO(data)) as files:
        rest = json.loads(files.read(_REST))
        if rest["format_version"] > FORMAT_VERSION:
            raise InputError("the backup is from a newer acuedge; upgrade it")
        yield from _visits(files.read(_TABLE))
        for each in rest["protocols"]:
            yield Protocol(str(each["id"]), str(each["name"]), tuple(map(str, each["points"])))
        for each in rest["corrections"]:
            marks = {point: (float(x), float(y)) for point, (x, y) in each["marks"].items()}
            load_photo(photo := files.read(f"photos/{each['id']}.jpg"))
            yield Correction(str(each["id"]), str(each["visit"]), photo, marks)


def _visits(data: bytes) -> Iterator[Visit]:
    csv.field_size_limit(max(len(data), csv.field_size_limit()))
    text = text_of(data, "the table")
    separator = max(",;\t", key=text.partition("\n")[0].count)
    reader = csv.DictReader(io.StringIO(text, newline=""), restval="", delimiter=separator, strict=True)
    reader.fieldnames = [name.strip().lower() for name in reader.fieldnames or ()]
    if missing := [column for column in _COLUMNS if column not in (reader.fieldnames or ())]:
        raise InputError(f"not a table from this app: it has no column {missing[0]}")
    for row in reader:
        id, patient, date, note, points, ear, pregnant, dismissed = (unguarded(row[column]) for column in _COLUMNS)
        if not "".join(row[column] for column in _COLUMNS).strip():
            continue
        if not id or ear not in EARS or pregnant not in ("", "yes"):
            raise InputError(f"line {reader.line_num} of the table has no visit_id, or a changed ear or pregnant")
        if not re.fullmatch(r"\d{4}-\d\d-\d\d( \d\d:\d\d(:\d\d)?)?", date):
            raise InputError(f"line {reader.line_num} of the table has a changed date; write it as 2027-03-04")
        yield Visit(id, patient, date, note, _items(points), ear, bool(pregnant), _items(dismissed))


def _items(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, cell.split(";"))))


def _zipped(files: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()

"""An archive's folder: its format, and replacing its files all at once."""

import csv
import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from acuedge.errors import InputError
from acuedge.spreadsheets import unguarded

FORMAT_VERSION = 1
MANIFEST, TABLE, WRITTEN, THEMES = "archive.json", "table.csv", "written.json", "themes.json"
TABLE_HEADER = ("record", "patient", "date", "first_visit", "recorded", "features")
SEPARATOR = "; "
_COMMITTED = ".committed"


@dataclass(frozen=True, slots=True)
class Record:
    patient: int  # a number of the archive's own
    date: str  # as 2021-04-03, or empty
    first_visit: bool
    recorded: frozenset[str]  # the kinds of feature for which the visit has an entry
    features: tuple[str, ...]


class Archive:
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder)
        finish_writing(self.folder)
        if not (self.folder / MANIFEST).is_file():
            raise InputError(f"{folder}: not an archive; `acuedge archive build TABLE --out DIR` writes one")
        with self.intact(MANIFEST):
            self.manifest: dict[str, Any] = json.loads((self.folder / MANIFEST).read_bytes())
            if (version := self.manifest["format_version"]) > FORMAT_VERSION:
                raise InputError(f"{folder}: archive format {version} is newer than this acuedge reads; upgrade it")
            self.language: str = self.manifest["language"]

    @cached_property
    def records(self) -> list[Record]:
        """The feature table, in the order of the clinic's own."""
        shared: dict[Any, Any] = {}
        with self.intact(TABLE), (self.folder / TABLE).open(encoding="utf-8-sig", newline="") as file:
            records = [
                Record(
                    int(patient), date, first == "yes",
                    shared.get((kinds,)) or shared.setdefault((kinds,), frozenset(kinds.split())),
                    tuple([shared.setdefault(each, each) for each in unguarded(features).split(SEPARATOR) if each]),
                )
                for _, patient, date, first, kinds, features in filter(lambda row: row[0] != "record", csv.reader(file))
            ]  # fmt: skip
            if len(records) != self.manifest["records"]:
                raise ValueError(f"{len(records)} of {self.manifest['records']} records")
        return records

    def visits(self, first_only: bool = True) -> list[Record]:
        """What the analyses count. Rows of one patient on one day are one visit."""
        if first_only and not self.manifest["first_visits"]:
            raise InputError(f"{self.folder}: no visit is marked as a first one; use --column ignore=HEADER")
        merged: dict[object, Record] = {}
        for index, record in enumerate(self.records):
            if record.first_visit or not first_only:
                earlier = merged.setdefault(key := (record.patient, record.date or index), record)
                if earlier is not record:
                    features = tuple(dict.fromkeys(earlier.features + record.features))
                    merged[key] = Record(
                        *key[:1], record.date, earlier.first_visit, earlier.recorded | record.recorded, features
                    )
        return list(merged.values())

    def edits(self) -> dict[str, Any]:
        """For each editable file, its edited rows."""
        from acuedge_archive.edits import FORMS

        with self.intact(WRITTEN):  # without that file, every row counts as an edit, and so none is lost
            written = json.loads(path.read_bytes()) if (path := self.folder / WRITTEN).exists() else {}
            return {form.file: form.edits(self.folder / form.file, written.get(form.file, [])) for form in FORMS}

    def check_built(self) -> None:
        """Refuses if an edit has not reached the feature table."""
        with self.intact(MANIFEST):
            touched = digests(self.folder, self.manifest["files"]) != self.manifest["files"]
            applied = self.manifest["edits"]
        if touched and digest_of_edits(self.edits()) != applied:
            raise InputError(
                f"{self.folder}: edited since it was built; run `acuedge archive build` again to apply the edits"
            )

    @contextmanager
    def intact(self, name: str) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except (ValueError, LookupError, TypeError, csv.Error, FileNotFoundError) as error:
            raise InputError(
                f"{self.folder / name}: damaged or gone ({error!s:.80}); restore it, or delete it and build again"
            ) from None


def digests(folder: Path, names: Any) -> dict[str, str]:
    return {name: hashlib.sha256(path.read_bytes()).hexdigest() for name in names if (path := folder / name).exists()}


def digest_of_edits(edits: Mapping[str, Mapping[Any, Any]]) -> str:
    return hashlib.sha256(json.dumps([sorted(edits[name].items()) for name in sorted(edits)]).encode()).hexdigest()


def write_archive(folder: Path, files: Mapping[str, bytes]) -> None:
    """One rename commits all the files, and whoever opens the folder next finishes moving them into place.
    The folder itself stays, with any other files in it."""
    new, scratch = not folder.exists(), folder / f".partial-{os.getpid()}"
    try:
        scratch.mkdir(parents=True)
        for name, data in files.items():
            with (scratch / name).open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        scratch.rename(folder / _COMMITTED)
    except BaseException:
        shutil.rmtree(folder if new else scratch, ignore_errors=True)
        raise
    finish_writing(folder)


def finish_writing(folder: Path) -> None:
    if (committed := folder / _COMMITTED).is_dir():
        (folder / THEMES).unlink(missing_ok=True)
        for path in committed.iterdir():
            path.replace(folder / path.name)
        committed.rmdir()

"""From a clinic's table to an archive: the codebook, the dictionary, the map and the feature table."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

from acuedge.errors import InputError
from acuedge.spreadsheets import csv_bytes
from acuedge.text.normalise import language_of
from acuedge_archive import archive
from acuedge_archive.archive import Archive
from acuedge_archive.edits import CODEBOOK, DICTIONARY, FORMS, MAP, Cells, Rows
from acuedge_archive.features.prescriptions import point_named
from acuedge_archive.features.rules import KIND_OF_FIELD
from acuedge_archive.features.terms import TEXT, Terms
from acuedge_archive.kinds import KINDS, kind_of
from acuedge_archive.records.visits import Visit, read_visits

_EDITABLE = [form.file for form in FORMS]


def build(
    table: str | os.PathLike[str], out: str | os.PathLike[str], *, columns: Mapping[str, str] | None = None,
    where: Mapping[str, str] | None = None, encoding: str = "utf-8", dates: str | None = None,
    language: str | None = None, tell: Callable[[str], object] = lambda line: None, **models: object,
) -> Archive:  # fmt: skip
    """`columns` gives the field of a header, and `where` the value that a row must have under one. `tell` hears how
    the table was read. `models` are the note reader's options. Edits in `out` are kept."""
    folder = Path(out)
    earlier = _earlier(folder, Path(table))
    before = archive.digests(folder, _EDITABLE)
    edits: dict[str, Rows] = earlier.edits() if earlier else {name: {} for name in _EDITABLE}
    for name in filter(edits.get, edits):
        tell(
            f"{name}: keeping {len(edits[name]):,} edited, added or deleted rows, such as {next(iter(edits[name]))[-1]}"
        )
    visits = read_visits(Path(table), columns or {}, where or {}, encoding, dates, tell)
    if earlier and language not in (None, earlier.language) and edits[CODEBOOK.file]:
        raise InputError(f"{folder}: the codebook's edits are to names in another language; choose another --out")
    language = language or (earlier.language if earlier else _language(visits))
    terms = Terms(visits, edits[DICTIONARY.file], edits[MAP.file], language, **models)
    codes = [list(dict.fromkeys(code for key in keys for code in terms.features[key])) for keys in terms.affirmed]
    counts = Counter(chain.from_iterable(codes))
    codebook = _codebook(counts, edits[CODEBOOK.file])
    names = {
        code: _named(kind.lower(), name) for (code,), (kind, name, use) in codebook.items() if use.lower() == "yes"
    }

    rows = {CODEBOOK.file: codebook, DICTIONARY.file: terms.dictionary, MAP.file: terms.map}
    figures: dict[str, Mapping[Cells, Sequence[object]]] = {
        CODEBOOK.file: {key: [counts[key[0]]] for key in codebook},
        DICTIONARY.file: terms.figures,
        MAP.file: {key: terms.figures[key][:1] for key in terms.map},
    }
    files = {form.file: form.written(rows[form.file], figures[form.file], edits[form.file]) for form in FORMS}
    manifest = {
        "format_version": archive.FORMAT_VERSION,
        "language": language,
        "records": len(visits),
        "patients": len({visit.patient for visit in visits}),
        "first_visits": sum(visit.first for visit in visits),
        "features": len({names[code] for code in counts if code in names}),
        "terms": len(terms.dictionary),
        "rules": len(terms.map),
        "edited": sum(map(len, edits.values())),
        "files": {name: hashlib.sha256(data).hexdigest() for name, data in files.items()},
        "edits": archive.digest_of_edits(edits),
    }
    written = {
        name: [(*key, *values, figures[name][key][0]) for key, values in each.items()] for name, each in rows.items()
    }
    files[archive.TABLE] = csv_bytes(chain([archive.TABLE_HEADER], _table(visits, codes, names)))
    files[archive.WRITTEN] = json.dumps(written, ensure_ascii=False).encode()
    files[archive.MANIFEST] = json.dumps(manifest, indent=1).encode()
    if archive.digests(folder, _EDITABLE) != before:
        raise InputError(f"{folder}: a file was edited during the build, so nothing was written; build again")
    archive.write_archive(folder, files)
    return Archive(folder)


def _named(kind: str, name: str) -> str:
    return f"{kind}:{(kind == 'point' and point_named(name, False)) or name}"


def _earlier(folder: Path, table: Path) -> Archive | None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: --out must be a folder, and this is a file")
    archive.finish_writing(folder)
    names = [*_EDITABLE, archive.TABLE, archive.WRITTEN, archive.THEMES]
    taken = [folder / name for name in names if (folder / name).exists()]
    if taken and (not (folder / archive.MANIFEST).exists() or any(path.samefile(table) for path in taken)):
        raise InputError(
            f"{folder}: the archive would replace {', '.join(path.name for path in taken)}; choose another --out"
        )
    return Archive(folder) if (folder / archive.MANIFEST).exists() else None


def _language(visits: Sequence[Visit]) -> str:
    """Of the free text, or failing that, of all the cells."""
    sample = visits[:: len(visits) // 500 + 1]
    text = " ".join(visit.cells.get(TEXT, "") for visit in sample).strip()
    return language_of(text or " ".join(cell for visit in sample for cell in visit.cells.values()))


def _codebook(counts: Counter[str], edits: Rows) -> Rows:
    codes = sorted(counts, key=lambda code: (KINDS.index(kind_of(code)), -counts[code], code))
    proposed: Rows = {(code,): (*code.split(":", 1), "yes") for code in codes}
    return proposed | edits


def _table(visits: Sequence[Visit], codes: list[list[str]], names: dict[str, str]) -> Iterator[Sequence[object]]:
    """A kind is recorded for a visit that fills its field. With no such column, the free text speaks for it."""
    columns = {KIND_OF_FIELD[field] for visit in visits for field in visit.cells}
    in_text = {"disease", "tongue", "pulse", "body_part", "lab_test", "pathogenesis", "therapy"} - columns
    kinds = {name: kind_of(name) for name in names.values()}
    in_text &= set(kinds.values())
    for number, (visit, own) in enumerate(zip(visits, codes, strict=True), 1):
        features = sorted({names[code] for code in own if code in names})
        recorded = {*map(KIND_OF_FIELD.__getitem__, visit.cells), *map(kinds.__getitem__, features)}
        recorded |= in_text if TEXT in visit.cells else set()
        yield (
            number, visit.patient, visit.day or "", "yes" if visit.first else "no",
            " ".join(kind for kind in KINDS if kind in recorded), archive.SEPARATOR.join(features),
        )  # fmt: skip

"""The SQLite file. It comes into being with the first save, and each change is one transaction."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from acuedge.errors import AcuedgeError
from acuedge.text.normalise import normalise
from acuedge_app.store.records import Correction, Protocol, Visit

SCHEMA_VERSION = 1
_SCHEMA = f"""BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS visits (
    id TEXT PRIMARY KEY, patient TEXT, date TEXT, note TEXT, points TEXT, ear TEXT, pregnant INTEGER, dismissed TEXT
);
CREATE TABLE IF NOT EXISTS protocols (id TEXT PRIMARY KEY, name TEXT, points TEXT);
CREATE TABLE IF NOT EXISTS corrections (id TEXT PRIMARY KEY, visit TEXT, photo BLOB, marks TEXT);
CREATE TRIGGER IF NOT EXISTS photos_go_too AFTER DELETE ON visits
    BEGIN DELETE FROM corrections WHERE visit = old.id; END;
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT"""
_TABLES = {Visit: "visits", Protocol: "protocols", Correction: "corrections"}
Record = Visit | Protocol | Correction


class Database:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "records.sqlite"

    def save(self, *records: Record, replace: bool = True) -> int:
        """All or none. Returns how many were written."""
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.path.touch(mode=0o600)
        with self._transaction() as connection:
            for record in records:
                values = [json.dumps(v) if isinstance(v, tuple | dict) else v for v in vars(record).values()]
                verb, slots = "REPLACE" if replace else "IGNORE", ", ".join("?" * len(values))
                connection.execute(f"INSERT OR {verb} INTO {_TABLES[type(record)]} VALUES ({slots})", values)
            return connection.total_changes

    def delete(self, record: Record) -> None:
        self._rows(f"DELETE FROM {_TABLES[type(record)]} WHERE id = ?", record.id)

    def delete_all(self) -> None:
        """Also when the file is damaged."""
        for path in self.path.parent.glob(f"{self.path.name}*"):
            path.unlink()

    def visits(self, query: str = "", most: int = -1) -> list[Visit]:
        """Those whose label, date or note holds the query, in any spelling; that very label first, then the newest."""
        rows = self._rows(
            "SELECT * FROM visits WHERE ?1 = '' OR instr(plain(patient || ' ' || date || ' ' || note), ?1) "
            "ORDER BY plain(patient) = ?1 DESC, date DESC, rowid DESC LIMIT ?2",
            normalise(query).strip(),
            most,
        )
        return [
            Visit(id, patient, date, note, tuple(json.loads(points)), ear, bool(pregnant), tuple(json.loads(dismissed)))
            for id, patient, date, note, points, ear, pregnant, dismissed in rows
        ]

    def protocols(self) -> list[Protocol]:
        rows = self._rows("SELECT * FROM protocols ORDER BY name")
        return [Protocol(id, name, tuple(json.loads(points))) for id, name, points in rows]

    def corrections(self) -> list[Correction]:
        return [
            Correction(id, visit, photo, {point: (x, y) for point, (x, y) in json.loads(marks).items()})
            for id, visit, photo, marks in self._rows("SELECT * FROM corrections ORDER BY rowid")
        ]

    def counts(self) -> dict[str, int]:
        return {table: sum(n for (n,) in self._rows(f"SELECT count(*) FROM {table}")) for table in _TABLES.values()}

    def _rows(self, statement: str, *values: object) -> list[Any]:
        if not self.path.exists():
            return []
        with self._transaction() as connection:
            return connection.execute(statement, values).fetchall()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path)) as connection, connection:
                connection.execute("PRAGMA secure_delete = ON")
                connection.create_function("plain", 1, normalise)
                (version,) = connection.execute("PRAGMA user_version").fetchone()
                if version > SCHEMA_VERSION:
                    raise AcuedgeError("the saved records are from a newer acuedge; upgrade it")
                if not version:
                    connection.executescript(_SCHEMA)
                yield connection
        except sqlite3.Error as error:
            raise AcuedgeError(f"the saved records cannot be read or changed: {error}") from None

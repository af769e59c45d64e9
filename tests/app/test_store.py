import csv
import io
import sqlite3
import subprocess
import sys
from dataclasses import replace

import pytest

from acuedge import AcuedgeError, InputError
from acuedge_app.state.consultation import Consultation
from acuedge_app.state.dismissal import advice_for
from acuedge_app.state.wording import Wording
from acuedge_app.store import transfer
from acuedge_app.store.database import Database
from acuedge_app.store.records import Correction, Protocol, Visit
from acuedge_app.store.sheet import for_the_patient, sheet
from acuedge_assets import SAMPLE_EAR

VISIT = Visit(
    "v1",
    "=王玥'; DROP TABLE visits--",
    "2026-03-01 09:00:00",
    '-頭痛,\r\n"100%"',
    ("ear:HX6,7i", "LI4"),
    "left",
    True,
    ("clot",),
)
RECORDS = [
    VISIT,
    Protocol("p1", "Mine", ("LI4",)),
    Correction("c1", "v1", SAMPLE_EAR.read_bytes(), {"ear:TF4": (1.5, 2.0)}),
]


@pytest.fixture
def database(tmp_path):
    (made := Database(tmp_path / "private")).save(*RECORDS)
    return made


def everything(database):
    return [*database.visits(), *database.protocols(), *database.corrections()]


def test_nothing_is_on_disk_until_the_first_save(tmp_path):
    assert everything(Database(tmp_path)) == [] and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "query, count", [("王玥'", 1), ("头痛", 1), ("2026-03", 1), ("0%", 1), ("_", 0), ("' OR 1=1 --", 0)]
)
def test_a_query_is_text(database, query, count):
    assert database.visits(query) == [VISIT] * count


def test_a_backup_restores_everything_and_overwrites_nothing(database):
    backup = transfer.backup(database)
    database.delete_all()
    assert not list(database.path.parent.iterdir())
    assert transfer.restore(database, backup) == 3 and everything(database) == RECORDS
    database.save(later := replace(VISIT, note="better"))
    assert transfer.restore(database, backup) == 0 and database.visits() == [later]


def test_the_table_holds_no_formula_and_restores_exactly(database, tmp_path):
    database.save(replace(VISIT, id="v2", patient="'=1", note="'tis"))
    table = transfer.visits_table(database)
    assert not [cell for row in csv.reader(io.StringIO(table.decode())) for cell in row if cell.startswith(("=", "-"))]
    transfer.restore(other := Database(tmp_path / "other"), table)
    assert other.visits() == database.visits()


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-40], lambda data: b"a,b\n1,2", lambda data: b"\xff\xfe", lambda _: b""]
)
def test_a_bad_backup_changes_nothing(database, damage):
    with pytest.raises(InputError):
        transfer.restore(database, damage(transfer.backup(database)))
    assert everything(database) == RECORDS


def test_a_table_that_a_spreadsheet_saved_restores_unless_its_dates_changed(database):
    table = "Visit_ID;patient_id ;visit_date;symptoms;acupoints;ear;pregnant;dismissed_flags\n  \nv9;p;{};咳嗽;LU7\n"
    with pytest.raises(InputError, match=r"line 3 .* changed date"):
        transfer.restore(database, table.format("4/3/2027").encode())
    assert transfer.restore(database, table.format("2027-03-04").encode()) == 1


def test_what_is_deleted_leaves_the_file(database):
    database.delete(VISIT)
    assert b"DROP TABLE" not in database.path.read_bytes() and b"JFIF" not in database.path.read_bytes()


def test_a_numbered_patient_comes_before_dates_that_hold_the_number(database):
    database.save(Visit("v0", "26", "2020-01-01 09:00:00"))
    assert [visit.id for visit in database.visits("26")] == ["v0", "v1"]


def test_saving_again_keeps_the_photos_and_under_another_label_keeps_the_first_visit(advisor, database):
    work = Consultation.of(advisor, VISIT, repeat=False)
    work.save(database)
    assert everything(database) == RECORDS
    work.change(patient="Another")
    work.save(database)
    assert [visit.patient for visit in database.visits()] == ["Another", VISIT.patient]


def test_a_repeat_and_a_changed_note_lose_no_flag(advisor):
    earlier = Visit(note="She is 20 weeks pregnant. Chest pain years ago.", points=("LI4",), dismissed=("chest-pain",))
    repeat = Consultation.of(advisor, earlier, repeat=True).visit
    assert (repeat.note, repeat.dismissed) == (earlier.note, ()) and repeat.id != earlier.id
    (work := Consultation(advisor, earlier)).write_note(earlier.note + " Now crushing chest pain.")
    assert work.visit.dismissed == ()


def test_a_dismissed_flag_hides_no_other_emergency(advisor):
    note = "Chest pain ten years ago. Today my eye went red and I see halos and vomit"
    flags = advice_for(advisor, Visit(note=note, dismissed=("chest-pain",))).red_flags
    assert [flag.id for flag in flags] == ["chest-pain", "emergency"]


def test_a_kill_during_a_save_loses_nothing_saved_earlier(database):
    killed = f"""import os, pathlib
from acuedge_app.store.database import *
class Fatal:
    def __conform__(self, _): os._exit(9)
big = [Correction(str(n), "", bytes(2_000_000), {{}}) for n in range(9)]
Database(pathlib.Path({str(database.path.parent)!r})).save(Visit("v1"), *big, Protocol("x", Fatal(), ()))"""
    assert subprocess.run([sys.executable, "-c", killed]).returncode == 9
    assert database.path.stat().st_size > 10_000_000 and everything(database) == RECORDS


def test_a_file_of_schema_1_opens(tmp_path):
    with sqlite3.connect(tmp_path / "records.sqlite") as connection:
        connection.executescript("""
            CREATE TABLE visits (id TEXT PRIMARY KEY, patient, date, note, points, ear, pregnant, dismissed);
            INSERT INTO visits VALUES ('v1', 'A', '2026-03-01 09:00:00', '失眠', '["HT7"]', 'left', 0, '[]');
            PRAGMA user_version = 1""")
    assert Database(tmp_path).visits() == [Visit("v1", "A", "2026-03-01 09:00:00", "失眠", ("HT7",), "left")]


@pytest.mark.parametrize("cause", ["newer", "not a database"])
def test_a_newer_or_damaged_file_is_left_as_it_is(database, cause):
    with sqlite3.connect(database.path) as connection:
        connection.execute("PRAGMA user_version = 2")
    before = database.path.read_bytes() if cause == "newer" else b"junk" * 99
    database.path.write_bytes(before)
    with pytest.raises(AcuedgeError, match=cause):
        database.save(VISIT)
    assert database.path.read_bytes() == before


@pytest.mark.parametrize(
    "fields, points",
    [
        ({}, ["LI4", "HT7", "ear:TF4"]),
        ({"pregnant": True}, ["HT7"]),
        ({"note": "怀孕三个月，失眠"}, ["HT7"]),
        ({"note": "十年前胸痛"}, []),
        ({"note": "十年前胸痛", "dismissed": ("chest-pain",)}, ["LI4", "HT7", "ear:TF4"]),
    ],
)
def test_a_sheet_keeps_to_the_rules_for_patients(advisor, fields, points):
    visit = Visit(points=("LI4", "ST9", "HT7", "ear:TF4"), **fields)
    assert for_the_patient(advisor, visit, Wording(advisor.atlas, "en"))[2] == points


def test_a_sheet_that_would_overflow_says_so(advisor):
    with pytest.raises(InputError, match="one page"):
        sheet(advisor, Visit(points=tuple(f"BL{n}" for n in range(11, 60))), Wording(advisor.atlas, "en"))

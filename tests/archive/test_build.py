import csv
import json
import os
import shutil
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from acuedge import InputError
from acuedge_archive import Archive, build

FILES = ("codebook.csv", "dictionary.csv", "map.csv", "table.csv")


def contents(folder):
    return {name: (folder / name).read_bytes() for name in FILES}


def read(path):
    return list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))


def features(folder, record=0):
    return set(Archive(folder).records[record].features)


@pytest.fixture(scope="module")
def clean(rows, write, tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    return build(write(folder / "visits.csv", rows), folder / "archive").folder


@pytest.fixture
def built(clean, tmp_path):
    """A table, and its archive to edit."""
    return clean.with_name("visits.csv"), shutil.copytree(clean, tmp_path / "archive")


def test_a_visit_becomes_features_and_a_denied_finding_none(clean):
    assert features(clean) == {
        "gender:男", "age:20–29", "category:肺系", "symptom:咳嗽", "tongue:舌红", "tongue:苔薄", "tongue:苔黄",
        "pulse:浮脉", "pulse:数脉", "herb:杏仁", "herb:桔梗", "herb:生姜", "point:LU7",
    }  # fmt: skip
    assert [record.first_visit for record in Archive(clean).records] == [True] * 150 + [False] * 150


def test_no_file_holds_a_name_or_an_identifier(clean):
    for path in clean.iterdir():
        assert "欧阳" not in (text := path.read_text(encoding="utf-8").lower()) and "mr7" not in text


def workbook(path, rows):
    book = openpyxl.Workbook()
    book.active.append(["说明"])
    for part in (rows[1:100], rows[100:]):
        sheet = book.create_sheet()
        for row in [["门诊记录"], [], rows[0], *([*r[:3], int(r[3]), date.fromisoformat(r[4]), *r[5:]] for r in part)]:
            sheet.append(row)
    book.save(path)
    return path


def lines(path, rows):
    path.write_text("\n".join(json.dumps(dict(zip(rows[0], row, strict=True))) for row in rows[1:]))
    return path


ENGLISH = "Patient ID,Name,Sex,Age (years),Visit_Date,Disease category,Symptoms,Tongue,Pulse,Herbs,Acupoints".split(",")  # noqa: SIM905
SAVED = {
    "tabs": lambda write, path, rows: write(path, rows, delimiter="\t"),
    "semicolons and a mark": lambda write, path, rows: write(path, rows, "utf-8-sig", delimiter=";"),
    "old line ends": lambda write, path, rows: write(path, rows, lineterminator="\r", quoting=csv.QUOTE_ALL),
    "a title and gaps": lambda write, path, rows: write(path, [["门诊,记录"], [], *rows[:9], [""] * 11, [], *rows[9:]]),
    "a repeated header": lambda write, path, rows: write(path, [*rows[:9], rows[0], *rows[9:]]),
    "a footer": lambda write, path, rows: write(
        path, [*rows, ["合计", "300人", "", "45"], ["制表人：王芳", "", "审核"]]
    ),
    "trailing commas": lambda write, path, rows: write(path, [rows[0], *([*row, "", ""] for row in rows[1:])]),
    "English headers": lambda write, path, rows: write(path, [ENGLISH, *rows[1:]]),
    "other dates": lambda write, path, rows: write(
        path, [[*r[:4], "/".join(r[4].split("-")[::-1]), *r[5:]] for r in rows]
    ),
    "other doses": lambda write, path, rows: write(path, [[*r[:9], r[9].replace("g", "克、"), r[10]] for r in rows]),
    "Excel": lambda write, path, rows: workbook(path, rows),
    "JSON Lines": lambda write, path, rows: lines(path, rows),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_as_people_save_it_gives_the_same_archive(way, rows, write, clean, tmp_path):
    assert contents(build(SAVED[way](write, tmp_path / "visits", rows), tmp_path / "out").folder) == contents(clean)


def test_options_settle_the_encoding_and_an_unknown_header(run, rows, write, clean, tmp_path):
    table = write(tmp_path / "visits.csv", [[*rows[0][:6], "所苦", *rows[0][7:]], *rows[1:]], "gb18030")
    status, _, errors = run("archive", "build", table, "--out", out := tmp_path / "out")
    assert status == 1 and "--encoding" in errors[0] and not out.exists()
    assert run("archive", "build", table, "--out", out, "--encoding", "gb18030", "--column", "symptoms=所苦")[0] == 0
    assert contents(out) == contents(clean)


@pytest.mark.parametrize(
    "content, cause",
    [
        ("", "empty"),
        ("症状,处方\n", "no visit"),
        ("甲,乙\n1,2\n", "--column"),
        ("症状,处方\n咳嗽,发热,杏仁\n", "row 2 has more cells"),
        ('症状,处方\n"咳嗽,杏仁\n发热,"石膏"\n', "quotation mark"),
        ('{"symptoms": "咳嗽"}\n{"symptoms": \n', "line 2"),
        ("PK\3\4 broken", "damaged"),
    ],
)
def test_a_bad_table_names_its_cause_and_leaves_the_archive(content, cause, built, clean, tmp_path):
    (table := tmp_path / "bad.csv").write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        build(table, built[1])
    assert contents(built[1]) == contents(clean)


def test_free_text_keeps_only_what_it_affirms(write, tmp_path):
    texts = [
        "有高血压病史，头痛",
        "否认高血压、糖尿病病史，头痛",
        "Cough and headache, denies fever",
        "咳嗽，不发热，无汗",
    ]
    out = build(write(tmp_path / "t.csv", [["主诉"], *zip(texts)]), tmp_path / "out", language="zh").folder
    assert [features(out, record) for record in range(4)] == [
        {"disease:高血压", "symptom:头痛"},
        {"symptom:头痛"},
        {"symptom:咳嗽", "symptom:头痛"},
        {"symptom:咳嗽", "symptom:无汗"},
    ]


@pytest.mark.parametrize(
    "text", ["无明显诱因出现头痛", "发热(-)，头痛(+)", "咳嗽消失，头痛", "高血压：无。头痛", "无发热\n头痛"]
)
def test_a_clinics_ways_of_denying_and_of_not_denying(text, write, tmp_path):
    assert features(build(write(tmp_path / "t.csv", [["主诉"], [text]]), tmp_path / "out").folder) == {"symptom:头痛"}


def test_rows_of_one_day_are_one_visit(write, tmp_path):
    rows = [["id", "date", "herb"], [1, "2021-02-01", "甘草"], [1, "2021-01-01", "杏仁"], [1, "2021-01-01", "桔梗"]]
    visits = build(write(tmp_path / "t.csv", rows), tmp_path / "out").visits()
    assert [visit.features for visit in visits] == [("herb:杏仁", "herb:桔梗")]


@pytest.mark.parametrize("again", [["", ""], ["张三", "感冒"], ["同上", "同上"]])
def test_a_herb_on_each_row_is_one_prescription(again, write, tmp_path):
    rows = [["姓名", "诊断", "药名"], ["张三", "感冒", "柴胡"], [*again, "黄芩"], ["李四", "感冒", "甘草 医师：王五"]]
    records = build(write(tmp_path / "t.csv", rows), tmp_path / "out").records
    assert [each.features[1:] for each in records] == [("herb:柴胡", "herb:黄芩"), ("herb:甘草",)]


def test_patients_are_told_apart_and_first_visits_found(write, tmp_path):
    people = [["Ann Lee", "F", "门诊"], ["Bo Li", "M", "初次就诊"], ["Ann Lee", "", "门诊"], ["Bo Li", "F", "二诊"]]
    rows = [["ID", "Client", "Sex", "Visit type", "Diagnosis"], *([n, *row, n] for n, row in enumerate(people, 1))]
    records = build(write(tmp_path / "t.csv", rows), tmp_path / "out").records
    assert [(each.patient, each.first_visit) for each in records] == [(1, True), (2, True), (1, False), (3, False)]


def test_a_header_may_have_two_rows(write, tmp_path):
    rows = [["姓名", "诊断", "", "处方"], ["", "中医", "西医", ""], ["张三", "胃痞", "胃炎", "甘草"]]
    assert features(build(write(tmp_path / "t.csv", rows), tmp_path / "out").folder) == {
        "tcm_disease:胃痞",
        "disease:胃炎",
        "herb:甘草",
    }


def test_a_spreadsheets_accidents_switch_nothing_off(write, tmp_path):
    out, rows = tmp_path / "out", [["诊断"], ["250.00"], ["007"]]
    build(write(tmp_path / "t.csv", rows), out)
    older = read(out / "dictionary.csv")
    build(table := write(tmp_path / "t.csv", [*rows, ["007"], ["8"]]), out)
    write(out / "dictionary.csv", older)
    write(
        out / "map.csv",
        [[{"250.00": "250", "007": "7"}.get(cell, cell) for cell in row] for row in read(out / "map.csv")],
    )
    assert build(table, out).manifest["edited"] == 0
    write(out / "codebook.csv", read(out / "codebook.csv")[::-1])
    with pytest.raises(InputError, match="header must stand above"):
        build(table, out)


def test_a_merged_cell_holds_for_each_of_its_rows(tmp_path):
    book = openpyxl.Workbook()
    for row in (["编号", "处方"], [7, "杏仁"], [None, "甘草 大枣"], [8, "桔梗"]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(tmp_path / "t.xlsx")
    assert [record.patient for record in build(tmp_path / "t.xlsx", tmp_path / "out").records] == [1, 1, 2]


def test_edits_apply_and_outlast_every_rebuild(built, write, rows, tmp_path):
    table, out = built
    renamed = [[*row[:2], "苦杏仁", *row[3:]] if row[0] == "herb:杏仁" else row for row in read(out / "codebook.csv")]
    write(out / "codebook.csv", [row for row in renamed if row[0] != "herb:生姜"], delimiter=";")
    write(
        out / "map.csv", [[*r[:2], "herb:甘草；前胡", *r[3:]] if r[1] == "桔梗" else r for r in read(out / "map.csv")]
    )
    kinds = [[*row[:2], "background", *row[3:]] if row[1] == "列缺" else row for row in read(out / "dictionary.csv")]
    write(out / "dictionary.csv", [*kinds, ["symptoms", "蟻行", "symptom"]])
    (out / "my notes.txt").write_text("mine")
    with pytest.raises(InputError, match="edited since"):
        Archive(out).check_built()
    build(write(tmp_path / "other.csv", [["症状"], ["如蚁行，头痛"], ["无蚁行感"]]), out).check_built()
    assert "symptom:蚁行" in features(out, 0) and not features(out, 1)
    for _ in range(2):
        assert build(table, out).manifest["edited"] == 5
        assert {each for each in features(out) if each[0] == "h" or "point" in each} == {
            "herb:苦杏仁",
            "herb:甘草",
            "herb:前胡",
        }
    assert (out / "my notes.txt").read_text() == "mine"


def test_saving_a_file_unchanged_is_no_edit(built, write):
    for name in FILES[:3]:
        write(built[1] / name, read(built[1] / name), lineterminator="\n")
    Archive(built[1]).check_built()
    assert build(*built).manifest["edited"] == 0


def test_a_mistaken_edit_is_named_and_stays(built, write):
    table, out = built
    before = write(
        out / "dictionary.csv", [*read(out / "dictionary.csv")[:2], ["symptoms", "蚁行", "symptum"]]
    ).read_bytes()
    with pytest.raises(InputError, match=r"dictionary.csv: row 3: 'symptum' is no kind"):
        build(table, out)
    assert (out / "dictionary.csv").read_bytes() == before


def test_text_is_no_formula_in_a_spreadsheet(write, tmp_path):
    table = write(tmp_path / "t.csv", [["诊断", "处方"], ["=cmd(a1)", "甘草"], ["@sum(b2)", "甘草"]])
    for _ in range(2):
        archive = build(table, tmp_path / "out")
        assert "disease:=cmd(a1)" in archive.records[0].features and archive.manifest["edited"] == 0
    assert not [cell for name in FILES for row in read(archive.folder / name) for cell in row if cell[:1] in ("=", "@")]


def test_a_full_disk_leaves_the_earlier_archive(built, clean, write, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    for out in (built[1], tmp_path / "new"):
        with pytest.raises(OSError):
            build(write(tmp_path / "t.csv", [["处方"], ["甘草"]]), out)
    assert contents(built[1]) == contents(clean) and not (tmp_path / "new").exists() and not [*built[1].glob(".*")]


def test_a_kill_among_the_renames_leaves_the_whole_new_archive(built, write, tmp_path, monkeypatch):
    moves, replace = iter(range(2)), Path.replace
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(Path, "replace", lambda path, target: (next(moves), replace(path, target)))
        build(write(tmp_path / "t.csv", [["处方"], ["甘草"]]), built[1])
    Archive(built[1]).check_built()
    assert features(built[1]) == {"herb:甘草"}


def test_the_clinics_own_table_is_never_replaced(write, tmp_path):
    with pytest.raises(InputError, match=r"would replace table\.csv"):
        build(write(tmp_path / "table.csv", [["处方"], ["甘草"]]), tmp_path)


def test_format_1_opens_with_its_edits_and_a_newer_one_is_refused(write, tmp_path):
    out = shutil.copytree(Path(__file__).with_name("format_1"), tmp_path / "out")
    Archive(out).check_built()
    assert features(out) == {"symptom:咳嗽", "herb:苦杏仁"}
    assert features(build(write(tmp_path / "t.csv", [["处方"], ["杏仁"]]), out).folder) == {"herb:苦杏仁"}
    (out / "archive.json").write_text('{"format_version": 2}')
    with pytest.raises(InputError, match="newer"):
        Archive(out)

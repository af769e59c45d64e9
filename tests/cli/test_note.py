import json

import pytest


def test_a_person_gets_findings_by_type_with_their_terms(run):
    status, output, errors = run("note", "咳嗽三天，无发热，脉浮紧")
    assert (status, errors) == (0, [])
    assert output.split() == [
        "症状",
        "咳嗽",
        "否认",
        "发热",
        "病程",
        "三天",
        "(3天)",
        "脉象",
        "脉浮紧",
        "(浮脉,",
        "紧脉)",
    ]


def test_json_has_the_documented_fields(run):
    assert json.loads(run("note", "无发热", "--json")[1])["findings"] == [
        {
            "start": 1,
            "end": 3,
            "text": "发热",
            "type": "symptom",
            "negated": True,
            "terms": [{"id": "fever", "name": "发热"}],
        }
    ]


@pytest.mark.parametrize("options, found", [((), [["咳嗽"], ["头痛"]]), (("--whole",), [["咳嗽", "头痛"]])])
def test_a_file_holds_a_note_a_line_or_one_whole(run, tmp_path, options, found):
    (tmp_path / "notes.txt").write_bytes("\ufeff主诉：咳嗽。\r\n\r\n伴头痛。\r\n".encode())
    status, output, _ = run("note", "--file", tmp_path / "notes.txt", "--json", *options)
    notes = list(map(json.loads, output.splitlines()))
    assert (status, [[note["text"][f["start"] : f["end"]] for f in note["findings"]] for note in notes]) == (0, found)


def test_a_bad_line_keeps_its_place_and_the_rest_are_read(run, tmp_path):
    (tmp_path / "notes.txt").write_text("\u200b\n咳嗽\n", encoding="utf-8")
    status, output, (error,) = run("note", "--file", tmp_path / "notes.txt", "--json")
    assert status == 1 and "notes.txt:1" in error
    assert [next(iter(json.loads(line))) for line in output.splitlines()] == ["source", "text"]


def test_no_finding_is_said_in_words(run):
    assert run("note", "hello") == (0, "! No symptom, tongue or pulse was found.\n", [])

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from acuedge import InputError, NoteReader
from acuedge.text.durations import duration_term
from acuedge.text.encoder import windows
from acuedge.text.normalise import normalise
from acuedge.text.tags import TagDecoder, tags_for
from acuedge.text.terms import standard_terms

NOTE = "反复咳嗽3月余，无发热，无汗。舌淡红，苔薄白，脉弦细。"


@pytest.fixture(scope="module")
def reader():
    return NoteReader()


def spans(note):
    return [(finding.text, "negated" if finding.negated else finding.type) for finding in note.findings]


def test_a_note_gives_all_five_types_by_the_interfaces_conventions(reader):
    assert spans(reader.read(NOTE)) == [
        ("咳嗽", "symptom"),
        ("3月余", "duration"),
        ("发热", "negated"),
        ("无汗", "symptom"),
        ("舌淡红", "tongue_body"),
        ("苔薄白", "tongue_coating"),
        ("脉弦细", "pulse"),
    ]


def test_an_english_note_is_read_too(reader):
    assert spans(reader.read("Dry cough for 3 weeks, denies fever. Red tongue, yellow coating, wiry pulse.")) == [
        ("Dry cough", "symptom"),
        ("3 weeks", "duration"),
        ("fever", "negated"),
        ("Red tongue", "tongue_body"),
        ("yellow coating", "tongue_coating"),
        ("wiry pulse", "pulse"),
    ]


def test_each_finding_has_its_standard_terms(reader):
    names = [[term.name for term in finding.terms] for finding in reader.read(NOTE).findings]
    assert names == [["咳嗽"], ["约3个月"], ["发热"], ["无汗"], ["舌淡红"], ["苔薄", "苔白"], ["弦脉", "细脉"]]


def test_a_wording_that_the_table_lacks_gets_its_term_from_the_model(reader):
    (finding,) = reader.read("my knees are really aching").findings
    assert [term.name for term in finding.terms] == ["knee pain"]


@pytest.mark.parametrize(
    "text, found",
    [
        ("👍🏿头痛", "头痛"),
        ("38℃…头痛", "头痛"),
        ("頭痛", "頭痛"),
        ("頭\u200b痛", "頭\u200b痛"),
        ("ＣＯＵＧＨ", "ＣＯＵＧＨ"),
    ],
)
def test_offsets_slice_the_text_as_given(reader, text, found):
    finding = reader.read(text).findings[-1]
    assert text[finding.start : finding.end] == finding.text == found


def test_a_long_note_is_read_whole_wherever_its_windows_fall(reader):
    assert spans(reader.read(NOTE * 100)) == spans(reader.read(NOTE)) * 100


def test_ask_uses_the_same_findings(reader, advisor):
    for text in (NOTE, "没有胸痛，就是失眠", "no fever, just a sore throat"):
        assert advisor.ask(text).findings == reader.read(text).findings != ()


def test_a_symptom_that_only_the_model_knows_is_denied_gets_no_points(advisor):
    advice = advisor.ask("便秘三天，无痛经、盗汗", audience="practitioner")
    reasons = {evidence.indication for point in advice.points for evidence in point.because}
    assert advice.points[0].id == "ST25" and not {"痛经", "盗汗"} & reasons


@pytest.mark.parametrize("text", ["hello", "今天天气很好", "?", "\U00020bb7"])
def test_text_without_findings_is_an_ordinary_result(reader, text):
    assert reader.read(text).findings == ()


@pytest.mark.parametrize(
    "text, cause", [("", "empty"), (None, "NoneType"), ("咳" * 100_001, "at most 100,000")], ids=range(3)
)
def test_a_bad_note_names_its_cause(reader, text, cause):
    with pytest.raises(InputError, match=cause):
        reader.read(text)


def test_threads_can_share_a_reader(reader):
    texts = [NOTE, NOTE * 4, "headache for two days"] * 10
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(reader.read, texts)) == list(map(reader.read, texts))


def test_onnx_finds_what_tflite_finds(reader):
    assert NoteReader(runtime="onnx").read(NOTE * 3) == reader.read(NOTE * 3)


@pytest.mark.parametrize("count", [0, 1, 64, 65, 112, 113, 1000])
def test_windows_keep_each_token_once(count):
    tokens = list(range(count))
    assert [token for window, kept in windows(count, 64) for token in tokens[window][kept]] == tokens


def test_a_broken_run_of_tags_becomes_the_likeliest_whole_span():
    decoder = TagDecoder(tags_for(["x"]))  # O B I E S
    rows = np.array([[0.1, 0.9, 0, 0, 0], [0.6, 0, 0.4, 0, 0], [0.1, 0, 0, 0.9, 0], [0.3, 0.7, 0, 0, 0]])
    assert decoder.spans(rows) == [(0, 3, "x")]


@pytest.mark.parametrize(
    "text, term",
    [
        ["3月余", "P3M"], ["半年", "P6M"], ["一年半", "P18M"], ["二十三天", "P23D"], ["旬余", "P10D"], ["月余", "P1M"],
        ["多年", "years"], ["2-3天", "days"], ["三四天", "days"], ["5d", "P5D"], ["three days", "P3D"],
        ["half an hour", "PT0.5H"], ["a few weeks", "weeks"], ["a fortnight", "P14D"], ["twenty-five years", "P25Y"],
        ["一百二十天", "P120D"], ["the past 3 days", "P3D"], ["月半", "P1.5M"], ["two-three days", "days"]
    ],
)  # fmt: skip
def test_a_duration_is_an_iso_duration_unless_it_is_vague(text, term):
    assert [each.id for each in duration_term(text, "en")] == [term]


@pytest.mark.parametrize(
    "kind, text, terms",
    [
        ("pulse", "脉弦不数", ["pulse-wiry"]),
        ("pulse", "脉沉无力", ["pulse-deep", "pulse-deficient"]),
        ("pulse", "脉细微数", ["pulse-fine", "pulse-rapid"]),
        ("pulse", "脉沉而微", ["pulse-deep", "pulse-faint"]),
        ("tongue_body", "舌下络脉无迂曲", []),
        ("tongue_body", "舌无明显齿痕及裂纹", []),
        ("tongue_body", "舌体大小正常", ["tongue-normal"]),
        ("tongue_body", "舌边尖红", ["tongue-red-tip", "tongue-red-edges"]),
        ("tongue_coating", "苔黄不厚腻", ["coating-yellow"]),
        ("tongue_coating", "无苔", ["coating-absent"]),
        ("tongue_body", "pale tongue, not swollen", ["tongue-pale"]),
    ],
)
def test_a_tongue_or_a_pulse_has_only_the_qualities_that_it_affirms(kind, text, terms):
    assert [term.id for term in standard_terms().of(kind, text, "", "en")] == terms


def test_the_terms_are_spelt_as_normalised_text_and_name_real_conditions(advisor):
    for row in standard_terms().rows.values():
        assert all(row[column] == normalise(row[column]) for column in ("zh", "en", "also"))
        assert row["condition"] in {"", *advisor.atlas.conditions}


@pytest.mark.parametrize("text", ["无发热\n咳嗽", "无发热 \r\n咳嗽\r\n", "no nausea\ninsomnia"])
def test_a_denial_ends_with_its_line(text, advisor):
    findings = NoteReader().read(text).findings
    assert [finding.negated for finding in findings] == [True, False] and advisor.ask(text).findings == findings

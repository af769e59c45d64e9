from concurrent.futures import ThreadPoolExecutor

import pytest

from acuedge import Advisor, InputError
from acuedge.runtime.bundle import load_model
from acuedge.text.normalise import normalise
from acuedge.text.tokenizer import UNKNOWN, Tokenizer

NOT_FOR_PRESSING = {
    "ST9",
    "ST10",
    "LI17",
    "LI18",
    "SI17",
    "CV22",
    "BL1",
    "ST1",
    "CV1",
    "CV8",
    "ST17",
    "ear:TG3",
    "ear:TG4",
}
AVOIDED_IN_PREGNANCY = {"LI4", "SP6", "BL60", "BL67", "GB21", "ST12", "CV4", "ST25", "BL23", "BL32"}


def ids(points):
    return [point.id for point in points]


@pytest.mark.parametrize("text, meridian", [("下齿痛", "LI"), ("上齿痛", "ST"), ("咳嗽", "LU"), ("腹胀", "SP")])
def test_the_meridian_papers_examples_hold(advisor, text, meridian):
    assert advisor.ask(text).meridians[0].code == meridian


@pytest.mark.parametrize("text", ["牙痛", "toothache"])
def test_toothache_puts_neiting_in_the_first_five(advisor, text):
    assert "ST44" in ids(advisor.ask(text).points)[:5]


@pytest.mark.parametrize("text", ["失眠", "最近老是睡不着", "I can't sleep", "no idea why I have insomnia"])
def test_an_ordinary_complaint_gives_a_patient_points_with_reasons(advisor, text):
    advice = advisor.ask(text)
    assert (advice.red_flags, advice.withheld) == ((), ())
    assert (advice.points[0].id, advice.ear_points[0].id) == ("HT7", "ear:TF4")
    assert all(point.because for point in advice.points + advice.ear_points)


@pytest.mark.parametrize("text", ["没食欲", "没奶水", "没力气", "没睡好", "not sleeping", "no appetite"])
def test_an_absence_can_be_the_complaint(advisor, text):
    assert advisor.ask(text).points


def test_names_are_in_the_language_of_the_question(advisor):
    assert [advisor.ask(text).points[0].name for text in ("失眠", "insomnia")] == ["神门", "Shenmen"]


def test_two_complaints_both_get_points(advisor):
    assert {"HT7", "ST25"} <= set(ids(advisor.ask("失眠，便秘", top=10).points))


def test_traditional_and_full_width_text_gets_the_same_answer(advisor):
    assert advisor.ask("頭痛，　失眠").points == advisor.ask("头痛, 失眠").points


def test_a_practitioner_can_rank_every_point(advisor):
    advice = advisor.ask("头痛", audience="practitioner", top=1000)
    assert sorted(ids(advice.points + advice.ear_points)) == sorted(advisor.atlas.points)
    assert [point.score for point in advice.points] == sorted((point.score for point in advice.points), reverse=True)


@pytest.mark.parametrize(
    "text", ["胸口疼得厉害，出冷汗", "my face is drooping and my speech is slurred", "不是头痛，是胸痛"]
)
def test_an_emergency_gives_a_patient_advice_and_no_points(advisor, text):
    advice = advisor.ask(text)
    assert advice.red_flags[0].advice
    assert (advice.points, advice.ear_points, advice.withheld) == ((), (), ("red-flag",))


def test_a_practitioner_gets_the_flag_and_the_points(advisor):
    advice = advisor.ask("胸痛", audience="practitioner")
    assert advice.red_flags and "PC6" in ids(advice.points)


def test_an_emergency_is_found_after_a_long_harmless_text(advisor):
    text = "👍🏿今天天气很好。" * 150 + "现在胸痛"
    (flag,) = advisor.ask(text).red_flags
    assert text[flag.start : flag.end] == "胸痛"


def test_a_complaint_is_found_after_a_long_harmless_text(advisor):
    assert "HT7" in ids(advisor.ask("今天天气很好。" * 150 + "就是晚上失眠").points)


def test_a_denied_emergency_is_none(advisor):
    advice = advisor.ask("没有胸痛，就是失眠")
    assert advice.red_flags == () and advice.points[0].id == "HT7"


@pytest.mark.parametrize(
    "text, pregnant", [("腰痛", True), ("怀孕五个月，腰痛", False), ("pregnant and constipated", False)]
)
def test_a_pregnant_patient_gets_no_avoided_point_and_no_ear_point(advisor, text, pregnant):
    advice = advisor.ask(text, pregnant=pregnant, top=1000)
    assert advice.points and not AVOIDED_IN_PREGNANCY & set(ids(advice.points))
    assert (advice.ear_points, advice.withheld) == ((), ("pregnancy",))


@pytest.mark.parametrize("text", ["小腹痛", "some vaginal bleeding"])
def test_pregnancy_that_is_only_set_still_raises_its_emergencies(advisor, text):
    assert advisor.ask(text, pregnant=True).red_flags[0].id.startswith("pregnancy-")


def test_a_practitioner_sees_the_pregnancy_points_marked(advisor):
    points = {point.id: point for point in advisor.ask("toothache", audience="practitioner", pregnant=True).points}
    assert "pregnancy" in points["LI4"].cautions[0]


def test_a_patient_is_never_given_a_point_that_is_not_for_pressing(advisor):
    advice = advisor.ask("咽喉肿痛", top=1000)
    assert len(advice.points) > 300 and not NOT_FOR_PRESSING & set(ids(advice.points + advice.ear_points))


def test_an_infected_ear_gets_no_ear_points(advisor):
    advice = advisor.ask("my ear is infected and oozing")
    assert (advice.ear_points, advice.withheld) == ((), ("sore-ear",))


def test_a_list_is_not_padded_with_unrelated_points(advisor):
    assert all(point.because for point in advisor.ask("toothache", audience="practitioner").ear_points)


def test_a_young_child_gets_no_self_care_points(advisor):
    advice = advisor.ask("my 2 year old has a cough")
    assert (advice.points, advice.withheld) == ((), ("young-child",))


@pytest.mark.parametrize("text", ["hello", "你好", "阿司匹林多少钱一盒", "没有头痛", "?", "合谷", "LI4"])
def test_text_without_a_complaint_gets_no_points(advisor, text):
    advice = advisor.ask(text)
    assert (advice.points, advice.ear_points, advice.red_flags) == ((), (), ())


@pytest.mark.parametrize(
    "text, options, cause",
    [
        ("", {}, "empty"),
        (" \u200b\n", {}, "empty"),
        (b"cough", {}, "bytes"),
        ("cough", {"audience": "doctor"}, "audience"),
        ("cough", {"top": 0}, "at least 1"),
    ],
)
def test_a_bad_question_names_its_cause(advisor, text, options, cause):
    with pytest.raises(InputError, match=cause):
        advisor.ask(text, **options)


def test_threads_can_share_an_advisor(advisor):
    texts = ["失眠", "牙痛", "lower back pain", "咳嗽有痰，嗓子也有点疼"] * 25
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(advisor.ask, texts)) == [advisor.ask(text) for text in texts]


def test_onnx_gives_the_answers_of_tflite(advisor):
    onnx = Advisor(runtime="onnx")
    for text in ("上齿痛", "I have a stiff neck from sleeping badly", "失眠" * 100):
        ours, theirs = advisor.ask(text).meridians[0], onnx.ask(text).meridians[0]
        assert (theirs.code, theirs.score) == (ours.code, pytest.approx(ours.score, abs=0.05))


@pytest.mark.parametrize("text, flag", [("pain in my chset", "chest-pain"), ("i wanna kill myslef", "suicide")])
def test_an_emergency_is_read_through_a_slip_of_the_finger(advisor, text, flag):
    assert [each.id for each in advisor.ask(text).red_flags] == [flag]


def test_a_slip_hides_no_child(advisor):
    assert advisor.ask("my bayb has a cough").withheld == ("young-child",)


def test_a_real_word_is_no_slip(advisor):
    assert advisor.ask("my throat is sore from selling all day").red_flags == ()


@pytest.mark.parametrize(
    "text",
    [
        "无痛性便血及黑便", "胸痛肌钙蛋白(-)", "否认糖尿病、今日呕血三次", "denies anything other than chest pain.",
        "I cannot walk, without shortness of breath", "胸口从来不疼，今天疼得厉害", "no reason for going on",
        "I don't think life is worth living",
    ],
)  # fmt: skip
def test_words_of_denial_hide_no_emergency_that_they_do_not_govern(advisor, text):
    assert {flag.id for flag in advisor.ask(text).red_flags} - {"emergency"}


@pytest.mark.parametrize("text", ["失眠，心脾两虚", "insomnia from heart and spleen deficiency"])
def test_a_pattern_adds_its_own_points(advisor, text):
    advice = advisor.ask(text, audience="practitioner")
    assert advice.patterns[0].id == "heart-spleen-deficiency"
    assert {"HT7", "BL15", "BL20"} <= set(ids(advice.points)[:7])


def test_a_case_note_is_ranked_by_its_chief_complaint(advisor):
    note = "女，42岁。主诉：便秘半年。伴口干，乏力，偶有头晕，腰酸，无腹痛，无发热。舌红少苔，脉细数。"
    assert "ST25" in ids(advisor.ask(note, audience="practitioner").points)[:3]


@pytest.mark.parametrize("text", ["足下热", "steaming bone disorder", "胃痛，两胁胀"])
def test_every_point_says_why(advisor, text):
    advice = advisor.ask(text, audience="practitioner")
    assert advice.points and all(point.because for point in advice.points + advice.ear_points)


@pytest.mark.parametrize("text", ["I broke my collarbone", "肾囊肿"])
def test_a_patient_gets_a_notice_and_no_guess_when_no_condition_fits(advisor, text):
    advice = advisor.ask(text)
    assert advice.points == () and ids(advice.notices) == ["clinician"]


@pytest.mark.parametrize("text", ["食道癌放疗后咳嗽", "heart failure and swollen ankles"])
def test_a_grave_diagnosis_gets_a_notice(advisor, text):
    advice = advisor.ask(text)
    assert "clinician" in ids(advice.notices) or advice.red_flags


def test_the_vocabulary_knows_every_character_of_every_points_name(advisor):
    encode = Tokenizer(load_model("text", "text", "tflite", 1, None).about["vocabulary"]).encode
    names = [point.name["zh"] for point in advisor.atlas.points.values()]
    assert [name for name in names if UNKNOWN in encode(normalise(name))] == []

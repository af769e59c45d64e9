import pytest

from acuedge import InputError
from acuedge_train.text.recipe import load_student
from acuedge_train.text.sentences import own_accuracy, read_sentences

CLEAN = "内庭\t牙痛\nKI1\t足心热\n"


def read(tmp_path, content):
    (tmp_path / "train.tsv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_sentences([tmp_path / "train.tsv"])


def test_a_label_that_names_a_point_teaches_that_point_too(tmp_path):
    assert [(e.text, e.labels["own"], e.labels["points"]) for e in read(tmp_path, CLEAN)] == [
        ("牙痛", {"内庭": 1}, {"ST44": 1}),
        ("足心热", {"KI1": 1}, {"KI1": 1}),
    ]


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff内庭\t牙痛\r\n\r\nKI1\t足心热",
        "label\tsentence\n" + CLEAN,
        '内庭 \t"牙痛"\t\t\nKI1\t 足心熱\n\t\t\n',
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(tmp_path, saved):
    assert read(tmp_path, saved) == read(tmp_path, CLEAN)


@pytest.mark.parametrize(
    "content, cause",
    [
        (CLEAN + "内庭,牙痛\n", "train.tsv:3: expected a label, a tab"),
        ("1\t内庭\t牙痛\n", "train.tsv:1: expected a label, a tab"),
        (CLEAN.encode("gbk"), "not UTF-8"),
        ("内庭\t牙痛\n", "at least two labels"),
        ("", "at least two labels"),
        ("牙痛\t内庭\n口臭\t内庭\n足心热\tKI1\n", "label in the first column"),
    ],
)
def test_a_bad_file_names_its_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)


def test_a_sentence_of_the_test_file_is_not_trained_on(tmp_path):
    (tmp_path / "train.tsv").write_text(CLEAN + "内庭\t口臭\n", encoding="utf-8")
    (tmp_path / "test.tsv").write_text("内庭\t口臭\n", encoding="utf-8")
    assert {e.text for e in read_sentences([tmp_path]) if e.split == "train"} == {"牙痛", "足心热"}


def test_the_command_teaches_the_shipped_model_new_labels(run, tmp_path):
    examples = read(tmp_path, "7\t牙痛\n7\t牙龈肿痛\n8\t失眠\n8\t多梦\n")
    options = ("--messages", 400, "--batch", 16, "--minutes", 0.15, "--out", tmp_path)
    assert run("train", "text", "--sentences", tmp_path / "train.tsv", *options)[0] == 0
    student, about = load_student(tmp_path / "text.safetensors")
    assert about["labels"]["own"] == ["7", "8"] and own_accuracy(student, about, examples) == 1

import numpy as np
import pytest

from acuedge.atlas.index import INDEX, PointIndex
from acuedge_assets import ATLAS
from acuedge_train.text.books import build_index, index_of_indications
from acuedge_train.text.experiments.baselines import Split, tuned
from acuedge_train.text.experiments.meridians import BASELINES
from acuedge_train.text.scores import score_text
from acuedge_train.text.scores.differentiation import calibration_error
from acuedge_train.text.scores.points import chance_right


def test_the_shipped_index_is_that_of_the_shipped_table():
    with np.load(INDEX) as shipped:
        for name, array in index_of_indications(ATLAS / "indications.tsv").items():
            np.testing.assert_allclose(shipped[name], array, rtol=2e-3)


def test_the_index_ranks_by_shared_wording():
    index = PointIndex(build_index(["A", "B"], [("A", "齿痛,aching teeth", 1), ("B", "腹痛,belly aches", 1)]))
    assert [index.search(text)[0].argmax() for text in ("下齿痛", "my belly")] == [0, 1]
    assert index.search("hello")[1] == 0 and index.search("belly")[1] == 1


def test_an_exam_option_is_picked_by_its_mean_rank_and_no_answer_is_chance():
    options, answers = [["A", "D"], ["B", "C"], ["E"], ["F"]], [False, True, False, False]
    assert chance_right(options, answers, list("BCAD")) == 1
    assert chance_right(options, answers, []) == 0.25


def test_calibration_error_is_the_gap_between_confidence_and_accuracy():
    assert calibration_error([(0.75, True)] * 3 + [(0.75, False)]) == 0
    assert calibration_error([(0.9, True), (0.9, False)]) == pytest.approx(0.4)


@pytest.mark.parametrize("name", [*BASELINES, "LSTM"])
def test_each_baseline_learns_an_easy_task(name):
    split = Split(["头痛", "头痛甚", "腹胀", "腹胀满"] * 5, ["a", "a", "b", "b"] * 5)
    assert list(tuned(name, split, split)(["腹胀", "头痛"])) == ["b", "a"]


def test_the_shipped_model_keeps_its_scores_on_the_labels_that_ship(advisor):
    figures = {figure.name: figure.value for figure in score_text(advisor, None)}
    assert figures["zh: meridian macro-F1"] >= 0.83 and figures["zh: expected calibration error"] <= 0.05
    assert figures["model-written notes: strict F1"] >= 0.88
    assert (
        figures["written messages: emergencies flagged"] >= 0.97 and figures["written messages: false alarms"] <= 0.08
    )

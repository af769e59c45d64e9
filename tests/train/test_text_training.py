import math

import pytest
import torch

from acuedge.tables import read_table
from acuedge.text.normalise import normalise
from acuedge_train.fitting import DEVICE, Budget, fit
from acuedge_train.text.batches import Targets
from acuedge_train.text.books import LABELS
from acuedge_train.text.compose import Message
from acuedge_train.text.example import HEADS, Example
from acuedge_train.text.examples import read_examples


@pytest.fixture(scope="module")
def examples():
    return read_examples(None)


def test_the_labels_ship_with_the_project_and_cover_every_class(examples):
    trained = {
        e.text: e.labels for e in examples if e.kind == "indication" and e.split == "train" and not e.text.isascii()
    }
    assert len(trained) > 2500
    assert {code for labels in trained.values() for code in labels["meridians"]} == set(HEADS["meridians"])
    assert all(set(labels) <= set(HEADS[head]) for example in examples for head, labels in example.labels.items())


def test_no_held_out_phrase_or_its_translation_is_trained_on(examples):
    trained = {example.text for example in examples if example.split == "train"}
    held_out = {example.text for example in examples if example.split != "train" and example.kind == "indication"}
    pairs = [{normalise(row["zh"]), normalise(row["en"])} for row in read_table(LABELS / "indications.tsv")]
    assert len(held_out) > 2000
    assert not any(pair & trained and pair & held_out for pair in pairs)
    assert not trained & {normalise(row["text"]) for row in read_table(LABELS / "safety" / "test.tsv")}


def test_a_message_is_an_emergency_if_any_part_is_and_unknown_if_none_says():
    examples = [Example("", "", labels) for labels in ({"emergency": {"yes": 1}}, {"emergency": {"yes": 0}}, {})]
    messages = [Message("", parts) for parts in ([0, 1], [0, 2], [1, 1], [1, 2], [])]
    targets = Targets(examples, messages).of(torch.arange(5, device=DEVICE))["emergency"][:, 0].tolist()
    assert targets == pytest.approx([1, 1, 0, math.nan, math.nan], nan_ok=True)


def test_fitting_learns_and_keeps_to_its_budget():
    torch.manual_seed(0)
    line, x = torch.nn.Linear(1, 1), torch.linspace(-1, 1, 9)[:, None]
    assert fit("line", {line: 0.1}, lambda: {"error": (line(x) - 3 * x).square().mean()}, Budget(300)) == 300
    assert line.weight.item() == pytest.approx(3, abs=0.05)

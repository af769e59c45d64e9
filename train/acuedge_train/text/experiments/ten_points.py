"""The acupoint paper's experiment: which of ten points a complaint calls for."""

from collections.abc import Iterator
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from acuedge.text.tokenizer import Tokenizer
from acuedge_train.figures import Figure
from acuedge_train.fitting import DEVICE, Budget, fit, reduced_precision
from acuedge_train.text.batches import Tokens
from acuedge_train.text.examples import read_examples
from acuedge_train.text.experiments.baselines import Classifier, Split, tuned
from acuedge_train.text.model import WIDTH
from acuedge_train.text.recipe import load_student
from acuedge_train.text.scores.differentiation import macro_f1, score_classes

POINTS = ["KI1", "LR2", "LU10", "LI5", "LR1", "BL67", "TE1", "ST44", "TE2", "TE6"]


def compare_ten_points(checkpoint: Path) -> Iterator[Figure]:
    """On the Chinese indications for which the books list one of the ten more often than any other of them."""
    splits = {name: Split([], []) for name in ("train", "dev", "test")}
    for example in read_examples(None):
        listed = [example.labels["points"].get(point, 0) for point in POINTS] if example.kind == "indication" else [0.0]
        if max(listed) and listed.count(max(listed)) == 1 and not example.text.isascii():
            splits[example.split].texts.append(example.text)
            splits[example.split].labels.append(POINTS[listed.index(max(listed))])
    train, dev, test = splits.values()
    students = (_student(checkpoint, train, rate) for rate in (0, 3e-5, 1e-4))
    models = {name: tuned(name, train, dev) for name in ("naive Bayes", "SVM", "LSTM")}
    models["student"] = max(students, key=lambda classify: macro_f1(dev.labels, classify(dev.texts)))
    for name, classify in models.items():
        yield from score_classes(f"{name}:", test.labels, list(classify(test.texts)))


def _student(checkpoint: Path, train: Split, rate: float) -> Classifier:
    (student, about), head = load_student(checkpoint), nn.Linear(WIDTH, len(POINTS)).to(DEVICE)
    encode = Tokenizer(about["vocabulary"]).encode
    tokens = Tokens(list(map(encode, train.texts)))
    labels = torch.tensor(list(map(POINTS.index, train.labels)), device=DEVICE)

    def losses() -> dict[str, Tensor]:
        rows, ids = tokens.draw(256)
        with reduced_precision():
            return {"points": F.cross_entropy(head(student.summary(ids)).float(), labels[rows])}

    def classify(texts: list[str]) -> list[str]:
        summaries = Tokens(list(map(encode, texts))).through(student.summary)
        return [POINTS[best] for best in head(summaries).argmax(dim=1).tolist()]

    fit("student", {student.encoder: rate, head: 2e-3}, losses, Budget(len(labels) // 8))
    return classify

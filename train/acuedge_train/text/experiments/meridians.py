"""The meridian paper's comparison: seven baselines and our student, on the same split of the Chinese indications."""

from collections.abc import Iterator
from pathlib import Path

from matplotlib.figure import Figure as Plot
from sklearn.metrics import ConfusionMatrixDisplay, precision_recall_fscore_support

from acuedge.files import staged
from acuedge.text.advisor import Advisor
from acuedge_train.figures import Figure
from acuedge_train.text.example import HEADS, Example
from acuedge_train.text.examples import read_examples
from acuedge_train.text.experiments.baselines import Split, tuned
from acuedge_train.text.scores.differentiation import score_classes, top_meridian

BASELINES = (
    "logistic regression", "naive Bayes", "SVM", "random forest", "fastText-style", "TextCNN", "BiLSTM with attention",
)  # fmt: skip


def chinese_indications(examples: list[Example], split: str) -> Split:
    chosen = [e for e in examples if e.kind == "indication" and e.split == split and not e.text.isascii()]
    return Split([e.text for e in chosen], [e.meridian for e in chosen])


def compare_meridians(advisor: Advisor, plot: Path | None) -> Iterator[Figure]:
    examples, codes = read_examples(None), HEADS["meridians"]
    train, dev, test = (chinese_indications(examples, split) for split in ("train", "dev", "test"))
    guesses = {"student": [top_meridian(advisor.ask(text, audience="practitioner")) for text in test.texts]}
    if plot:
        draw_confusion(test.labels, guesses["student"], plot)
    guesses |= {name: list(tuned(name, train, dev)(test.texts)) for name in BASELINES}
    for name, guessed in guesses.items():
        yield from score_classes(f"{name}:", test.labels, guessed)
        by_class = precision_recall_fscore_support(test.labels, guessed, labels=codes, zero_division=0)
        for code, *scores, count in zip(codes, *by_class, strict=True):
            for measure, score in zip(("precision", "recall", "F1"), scores, strict=True):
                yield Figure(f"{name}: {code} {measure}", float(score), int(count))


def draw_confusion(truth: list[str], guesses: list[str], path: Path) -> None:
    axes = (plot := Plot(figsize=(6.4, 6), layout="constrained")).subplots()
    shown = ConfusionMatrixDisplay.from_predictions(
        truth, guesses, labels=HEADS["meridians"], ax=axes, cmap="Blues", colorbar=False
    )
    for text in shown.text_.flat:
        text.set_visible(text.get_text() != "0")
    axes.set(
        xlabel="The student's meridian", ylabel="The labelled meridian", title=f"{len(truth)} Chinese test indications"
    )
    with staged(path) as scratch:
        plot.savefig(scratch, dpi=100)

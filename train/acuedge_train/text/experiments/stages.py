"""What each stage of a training run adds, and the case-note paper's comparison of taggers."""

from collections.abc import Iterator

import torch

from acuedge.text.tokenizer import Tokenizer
from acuedge_train.figures import Figure
from acuedge_train.fitting import Budget
from acuedge_train.text.batches import Tokens
from acuedge_train.text.example import HEADS
from acuedge_train.text.experiments.baselines import Split
from acuedge_train.text.experiments.meridians import chinese_indications
from acuedge_train.text.notes import Record, read_notes
from acuedge_train.text.recipe import Stages, Student
from acuedge_train.text.scores.differentiation import macro_f1
from acuedge_train.text.scores.findings import REAL_CASES
from acuedge_train.text.taggers import TAGS, Tagger
from acuedge_train.text.tagging import strict_f1, tag


def compare_stages(stages: Stages) -> Iterator[Figure]:
    """The run's own models, and between them three students that each get the recipe's time for one."""
    yield _meridians("Chinese teacher", stages, stages.differentiator().read(_test(stages).texts)["meridians"])
    yield from _student("first student", stages, stages.first())
    labels = stages.train, {6: stages.notes}
    taught = stages.train + stages.taught_phrases(), {6: stages.notes, 2: stages.taught_notes()}
    for name, start, lessons in (
        ("short fit to the labels", stages.first, labels),
        ("the same after pretraining", stages.pretrained, labels),
        ("the same with the teachers' labels", stages.pretrained, taught),
    ):
        yield from _student(name, stages, stages.taught(start(), *lessons, rate=8e-4))
    yield from _student("the run's student", stages, stages.distilled())


def compare_taggers(stages: Stages) -> Iterator[Figure]:
    """The run's teacher is the BERT-BiLSTM-CRF. The other two take as many steps, the cheap one twice as many."""
    cases, steps = _cases(stages), stages.recipe.tagger.steps
    yield Figure("BERT-BiLSTM-CRF: strict F1", strict_f1(cases, stages.tagger().read(cases)), len(cases))
    for form, budget in (("BiLSTM-CRF", Budget(2 * steps)), ("BERT", Budget(steps))):
        (tagger := Tagger(form)).learn(stages.notes, budget)
        yield Figure(f"{form}: strict F1", strict_f1(cases, tagger.read(cases)), len(cases))


def _student(name: str, stages: Stages, student: Student) -> Iterator[Figure]:
    (model, about), tokenizer = student, Tokenizer(student[1]["vocabulary"])
    summaries = Tokens(list(map(tokenizer.encode, _test(stages).texts))).through(model.summary)
    yield _meridians(name, stages, model.logits(summaries)["meridians"])
    if "token_labels" in about:
        found = tag(lambda ids: model(ids)["tags"], tokenizer, TAGS, cases := _cases(stages))
        yield Figure(f"{name}: strict F1 on case records", strict_f1(cases, found), len(cases))


def _meridians(name: str, stages: Stages, scores: torch.Tensor) -> Figure:
    guesses = [HEADS["meridians"][best] for best in scores.argmax(dim=1).tolist()]
    return Figure(f"{name}: meridian macro-F1", macro_f1(_test(stages).labels, guesses), len(guesses))


def _test(stages: Stages) -> Split:
    return chinese_indications(stages.examples, "test")


def _cases(stages: Stages) -> list[Record]:
    return [record for record in read_notes(stages.data) if record.source == REAL_CASES["test"]]

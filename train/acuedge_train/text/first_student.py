"""The first student: cut and distilled from the multilingual teacher, once that is fine-tuned on the labels."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from acuedge.text.tokenizer import Tokenizer
from acuedge_train.fitting import DEVICE, Budget, fit, reduced_precision
from acuedge_train.text.batches import Targets, Tokens, label_losses
from acuedge_train.text.compose import Composer
from acuedge_train.text.example import HEADS, Example
from acuedge_train.text.model import EXCLUSIVE, TextModel, probabilities
from acuedge_train.text.teacher import TEACHER, TeacherTokenizer, choose_vocabulary, cut_student, load_teacher

_TEACHER_SHARE = 0.5  # of a target, where the label is known


def first_student(
    examples: list[Example], sizes: tuple[int, int], pace: float, budgets: tuple[Budget, Budget]
) -> tuple[TextModel, dict[str, Any]]:
    """`sizes` are the messages to compose and a step's tokens, and `pace` scales the learning rates."""
    (count, size), composer = sizes, Composer(examples, seed=0)
    labelled = count * 3 // 4
    messages = [composer.labelled() if index < labelled else composer.unlabelled() for index in range(count)]
    texts, targets = [message.text for message in messages], Targets(examples, messages)

    pieces, teacher = TeacherTokenizer(), load_teacher().to(DEVICE)
    encoded = pieces.encode(texts)
    tokens = Tokens(encoded[:labelled], by_text=True)

    def teacher_losses() -> dict[str, Tensor]:
        rows, ids = tokens.draw(size // 2)
        with reduced_precision():
            return label_losses(teacher.logits(teacher.summary(ids)), targets.of(rows))

    rates: dict[nn.Module, float] = {teacher.encoder: pace * 1.5e-4, teacher.heads: 3e-3}
    fit("multilingual teacher", rates, teacher_losses, budgets[0])
    summaries = Tokens(encoded).through(teacher.summary)

    vocabulary = choose_vocabulary(examples, pieces)
    student = cut_student(teacher, vocabulary, pieces).to(DEVICE)
    tokens = Tokens(list(map(Tokenizer(vocabulary).encode, texts)), by_text=True)

    def student_losses() -> dict[str, Tensor]:
        rows, ids = tokens.draw(size)
        with torch.no_grad():
            taught = probabilities(teacher.logits(summaries[rows]))
        with reduced_precision():
            summary = student.summary(ids)
            logits = student.logits(summary)
        blended = {}
        for head, known in targets.of(rows).items():
            missing = known.sum(dim=1, keepdim=True) == 0 if head in EXCLUSIVE else known.isnan()
            blended[head] = torch.where(missing, taught[head], known.lerp(taught[head], _TEACHER_SHARE))
        return label_losses(logits, blended) | {"summary": 4 * F.mse_loss(summary.float(), summaries[rows])}

    steps = fit("first student", {student.encoder: pace * 5e-4, student.heads: 1e-3}, student_losses, budgets[1])
    training = {"teacher": TEACHER, "messages": count, "steps": steps}
    return student, {"vocabulary": vocabulary, "labels": HEADS, "training": training}

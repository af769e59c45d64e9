"""The teachers label text that nobody has labelled, and the student learns from all the labels."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from acuedge.text.terms import standard_terms
from acuedge.text.tokenizer import Tokenizer
from acuedge_train.fitting import Budget, fit, reduced_precision
from acuedge_train.text.batches import Targets, Tokens, label_losses
from acuedge_train.text.compose import Composer, Message, denial_lists
from acuedge_train.text.differentiation import TAUGHT, Differentiator
from acuedge_train.text.example import HEADS, Example
from acuedge_train.text.model import TextModel, probabilities
from acuedge_train.text.notes import Record, read_terms
from acuedge_train.text.taggers import TAGS
from acuedge_train.text.tagging import TaggedTokens, excerpts, tag_loss

SYMPTOM_TERMS = [row["id"] for row in standard_terms().symptoms]
TOKEN_HEADS = {"tags": TAGS, "terms": SYMPTOM_TERMS}
_TAGS, _TERMS = 5.0, 0.6  # weights of the losses
_SPREAD = 8  # standard deviations
_LEAST = 0.02  # a teacher's smaller probabilities are dropped


def taught_phrases(
    teacher: Differentiator, student: TextModel, about: Mapping[str, Any], phrases: Sequence[tuple[str, ...]]
) -> Iterator[Example]:
    """Each Chinese phrase and its translations, with the Chinese teacher's differentiation. The conditions come from
    the first student, and so from the multilingual teacher."""
    chinese, encode = [texts[0] for texts in phrases], Tokenizer(about["vocabulary"]).encode
    summaries = Tokens(list(map(encode, chinese))).through(student.summary)
    scores = teacher.read(chinese) | {"conditions": probabilities(student.logits(summaries))["conditions"].detach()}
    names = HEADS | {"conditions": about["labels"]["conditions"]}
    for index, texts in enumerate(phrases):
        labels = {
            head: {names[head][at]: round(x[index, at].item(), 3) for at in (x[index] > _LEAST).nonzero()[:, 0]}
            for head, x in scores.items()
        }
        yield from (Example(text, "taught", labels) for text in texts)


def teach(
    student: TextModel,
    about: Mapping[str, Any],
    examples: list[Example],
    notes: Mapping[int, Sequence[Record]],
    sizes: tuple[int, int],
    rate: float,
    budget: Budget,
    state: Path | None = None,
) -> int:
    """`notes` are by how many times they come in a pass. `sizes` are the messages to compose and a step's tokens."""
    (count, size), tokenizer, composer = sizes, Tokenizer(about["vocabulary"]), Composer(examples, seed=1)
    messages = [composer.labelled() for _ in range(count)]
    tokens = Tokens([tokenizer.encode(message.text) for message in messages], by_text=True)
    targets, terms = Targets(examples, messages, about["labels"]), read_terms()
    texts = [text for passes, records in notes.items() for text in excerpts(records, passes, terms, swaps=0.25)]
    texts += excerpts(list(denial_lists(count // 40)), terms=terms)
    tagged = TaggedTokens(texts, tokenizer, TOKEN_HEADS)

    def losses() -> dict[str, Tensor]:
        rein_in(student)
        (rows, ids), (words, labels) = tokens.draw(size * 3 // 5), tagged.labelled(size * 2 // 5)
        with reduced_precision():
            states, heads = student.encoder(words), student.token_heads
            termed = labels["terms"] >= 0
            return label_losses(student.logits(student.summary(ids)), targets.of(rows)) | {
                "tags": _TAGS * tag_loss(heads["tags"](states), labels["tags"]),
                "terms": _TERMS * tag_loss(heads["terms"](states[termed])[None], labels["terms"][termed]),
            }

    rates: dict[nn.Module, float] = {student.encoder: rate, student.heads: 1.5e-3, student.token_heads: 1.5e-3}
    return fit("student", rates, losses, budget, state)


@torch.no_grad()
def rein_in(student: TextModel) -> None:
    """Draw the largest weights in a little. int8 has one scale a matrix, so a few outliers would coarsen the rest."""
    for name, weight in student.encoder.layers.named_parameters():
        if name.endswith(("expand.weight", "shrink.weight")):
            limit = torch.maximum(_SPREAD * weight.std(), 0.99 * weight.abs().max())
            weight.clamp_(-limit, limit)


def calibrate(student: TextModel, about: Mapping[str, Any], dev: list[Example]) -> None:
    """Scale each head of the differentiation, in place, so that its probabilities fit the dev split's labels."""
    encode = Tokenizer(about["vocabulary"]).encode
    summaries = Tokens([encode(example.text) for example in dev]).through(student.summary)
    majority = [replace(e, labels={**e.labels, "meridians": {e.meridian: 1}}) for e in dev]
    targets = Targets(majority, [Message("", [part]) for part in range(len(dev))]).of(torch.arange(len(dev)))
    with torch.no_grad():
        for head, logits in student.logits(summaries).items():
            if head in TAUGHT:
                scales = torch.linspace(0.4, 1.6, 61).tolist()
                best = min(scales, key=lambda scale: label_losses({head: logits * scale}, targets)[head].item())
                for parameter in student.heads[head].parameters():
                    parameter.mul_(best)

"""Masked language modelling of the student, on the classics and on case notes."""

import copy
import random
from collections import Counter
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from acuedge.text.tokenizer import UNKNOWN, Tokenizer
from acuedge_train.fitting import DEVICE, Budget, fit, reduced_precision
from acuedge_train.text.batches import Tokens
from acuedge_train.text.model import WIDTH, TextModel

_SHARES = {"classics": 40, "visits": 16, "cases": 3, "notes": 21, "zh": 12, "en": 8}
_WINDOW, _HIDDEN, _NEW_CHARACTERS = 48, 0.25, 500


def widen(student: TextModel, vocabulary: list[str], corpus: dict[str, list[str]]) -> list[str]:
    """Give the student the commonest characters of the corpus that it lacks. Returns its new vocabulary."""
    counts: Counter[str] = Counter()
    for kind, texts in corpus.items():
        counts.update("".join(texts) * (1 if kind == "classics" else 8))
    known = set(vocabulary)
    new = [char for char, _ in counts.most_common() if char not in known and not char.isspace()][:_NEW_CHARACTERS]
    old = student.encoder.tokens.weight.detach()
    rows = old[UNKNOWN] / 2 + torch.randn(len(new), WIDTH, device=old.device) * old.std() / 2
    student.encoder.tokens = nn.Embedding.from_pretrained(torch.cat([old, rows]), freeze=False)
    return vocabulary + new


def pretrain(
    student: TextModel,
    tokenizer: Tokenizer,
    corpus: dict[str, list[str]],
    rehearsed: Tokens,
    tokens: int,
    rate: float,
    budget: Budget,
    state: Path,
) -> int:
    """Hidden tokens are shown as unknown ones. The student also keeps its summaries of `rehearsed` as they were."""
    streams = {kind: torch.tensor(tokenizer.encode(" ".join(texts)), device=DEVICE) for kind, texts in corpus.items()}
    streams = {kind: ids for kind, ids in streams.items() if len(ids) > _WINDOW}
    embeddings, before = student.encoder.tokens.weight, copy.deepcopy(student).eval()
    seen = torch.cat(list(streams.values())).bincount(minlength=len(embeddings))
    head = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.GELU(), nn.LayerNorm(WIDTH)).to(DEVICE)
    prior = (seen + 0.1).log()

    def losses() -> dict[str, Tensor]:
        kinds = random.choices(list(streams), [_SHARES[kind] for kind in streams], k=max(tokens // _WINDOW, 1))
        starts = [random.randrange(len(streams[kind]) - _WINDOW) for kind in kinds]
        ids = torch.stack([streams[kind][at : at + _WINDOW] for kind, at in zip(kinds, starts, strict=True)])
        draw = torch.rand(ids.shape, device=DEVICE)
        hidden, (_, old) = draw < _HIDDEN, rehearsed.draw(tokens // 8)
        with reduced_precision():
            states = student.encoder(ids.masked_fill(draw < 0.85 * _HIDDEN, UNKNOWN))[hidden]
            guesses = F.linear(head(states), embeddings, prior)
            with torch.no_grad():
                kept = before.summary(old)
            summary = student.summary(old)
        return {
            "masked": F.cross_entropy(guesses.float(), ids[hidden]),
            "summary": 2 * F.mse_loss(summary.float(), kept.float()),
        }

    return fit("pretraining", {student.encoder: rate, head: 2 * rate}, losses, budget, state)

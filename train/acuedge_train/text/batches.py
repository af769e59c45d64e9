"""Token ids and targets as tensors on the training device."""

import random
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from acuedge.text.tokenizer import PAD
from acuedge_train import team
from acuedge_train.fitting import DEVICE, reduced_precision
from acuedge_train.text.compose import MOST_PARTS, Message
from acuedge_train.text.example import HEADS, Example
from acuedge_train.text.model import EXCLUSIVE, LONGEST, Names

_USUAL = 16  # tokens in a text
_WEIGHTS = {
    "meridians": 1.2,
    "organs": 0.2,
    "principles": 0.2,
    "conditions": 0.7,
    "patterns": 0.5,
    "points": 0.5,
    "own": 2,
    "complaint": 1,
    "emergency": 3,
}


class Tokens:
    """Texts in batches of nearly one length, so that they hold little padding."""

    def __init__(self, encoded: Sequence[Sequence[int]], by_text: bool = False) -> None:
        """With `by_text`, a batch of short texts holds fewer tokens, so that each text counts about alike."""
        self._by_text = by_text
        self._ids = as_table(encoded, PAD)
        self._lengths = np.array([min(max(len(ids), 1), LONGEST) for ids in encoded])
        self._pass, self._batches = (0, -1), list[tuple[Tensor, Tensor]]()

    def draw(self, tokens: int) -> tuple[Tensor, Tensor]:
        """Random rows that hold about this many tokens, and their ids, for the batch whose turn it is.
        Each row comes once in each pass."""
        if self._pass[0] != tokens:
            self._batches = list(self.in_order(tokens))
        number, at = divmod(team.turn, len(self._batches))
        if self._pass != (tokens, number):
            self._pass, self._batches = (tokens, number), list(self.in_order(tokens, number))
            random.Random(number).shuffle(self._batches)
        return self._batches[at]

    def in_order(self, tokens: int, seed: int = 0) -> Iterator[tuple[Tensor, Tensor]]:
        """Every row, the longest first."""
        order, at = np.argsort(np.random.default_rng(seed).random(len(self._ids)) - self._lengths), 0
        while at < len(order):
            length = self._lengths[order[at]]
            size = int(tokens / ((length * _USUAL) ** 0.5 if self._by_text else length))
            rows = torch.from_numpy(order[at : at + max(size, 1)]).to(DEVICE)
            yield rows, self._ids[rows, :length]
            at += len(rows)

    @torch.no_grad()
    def through(self, model: Callable[[Tensor], Tensor]) -> Tensor:
        """A model's output for every row."""
        with reduced_precision():
            parts = [(rows, model(ids).float()) for rows, ids in self.in_order(2048 if DEVICE.type == "cpu" else 2**15)]
        rows, outputs = map(torch.cat, zip(*parts, strict=True))
        return outputs[rows.argsort()]


def as_table(rows: Sequence[Sequence[int]], padding: int) -> Tensor:
    table = np.full((len(rows), LONGEST), padding, np.int32)
    for line, row in zip(table, rows, strict=True):
        line[: len(row)] = row[:LONGEST]
    return torch.from_numpy(table).to(DEVICE)


class Targets:
    """A message's labels, joined from its parts'. NaN marks a yes-or-no answer that is unknown."""

    def __init__(self, examples: list[Example], messages: list[Message], heads: Names = HEADS) -> None:
        labelled = sorted({part for message in messages for part in message.parts})
        row_of = {part: row for row, part in enumerate(labelled)}
        nothing, unknown = len(labelled), len(labelled) + 1
        self._tables = {}
        for head, names in heads.items():
            column = {name: index for index, name in enumerate(names)}
            table = np.full((len(labelled) + 2, len(names)), 0 if head in EXCLUSIVE else np.nan, np.float32)
            table[nothing] = 0
            for row, part in enumerate(labelled):
                if (labels := examples[part].labels.get(head)) is not None:
                    table[row] = 0
                    table[row, [column[name] for name in labels]] = list(labels.values())
            self._tables[head] = _normalised(torch.from_numpy(table), head).to(DEVICE)
        parts = [[row_of[part] for part in message.parts] or [unknown] for message in messages]
        self._parts = torch.tensor([row + [nothing] * (MOST_PARTS - len(row)) for row in parts], device=DEVICE)

    def of(self, rows: Tensor) -> dict[str, Tensor]:
        targets = {}
        for head, table in self._tables.items():
            parts = table[self._parts[rows]]
            joined = parts.sum(dim=1)
            targets[head] = _normalised(
                joined if head in EXCLUSIVE else joined.clamp_max(1).masked_fill((parts == 1).any(dim=1), 1), head
            )
        return targets


def _normalised(table: Tensor, head: str) -> Tensor:
    return table / table.sum(dim=1, keepdim=True).clamp_min(1e-9) if head in EXCLUSIVE else table


def label_losses(logits: dict[str, Tensor], targets: dict[str, Tensor]) -> dict[str, Tensor]:
    losses = {}
    for head, guess in logits.items():
        target = targets[head]
        if head in EXCLUSIVE:
            each = -target * guess.log_softmax(dim=1)
        else:
            each = F.binary_cross_entropy_with_logits(guess, target.nan_to_num(), reduction="none") * ~target.isnan()
        losses[head] = _WEIGHTS[head] * each.sum(dim=1).mean()
    return losses

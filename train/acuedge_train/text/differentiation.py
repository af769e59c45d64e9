"""The Chinese teacher of meridians, zang-fu and the eight principles: bert-base-chinese, fine-tuned."""

from collections.abc import Sequence
from pathlib import Path

from torch import Tensor

from acuedge_train.fitting import DEVICE, Budget, fit, reduced_precision
from acuedge_train.text.base import BaseTokenizer, load_base
from acuedge_train.text.batches import Targets, Tokens, label_losses
from acuedge_train.text.compose import Message
from acuedge_train.text.example import HEADS, Example
from acuedge_train.text.model import TextModel, probabilities

TAUGHT = ("meridians", "organs", "principles")


class Differentiator(TextModel):
    def __init__(self) -> None:
        super().__init__(load_base(), {head: HEADS[head] for head in (*TAUGHT, "conditions")})
        self._encode = BaseTokenizer().encode
        self.to(DEVICE)

    def learn(self, examples: list[Example], budget: Budget, state: Path | None = None) -> int:
        """From the Chinese indications. Their conditions are a side task, which helps the meridians."""
        parts = [index for index, e in enumerate(examples) if e.kind == "indication" and not e.text.isascii()]
        tokens = Tokens([self._encode(examples[part].text) for part in parts])
        targets = Targets(examples, [Message("", [part]) for part in parts])

        def losses() -> dict[str, Tensor]:
            rows, ids = tokens.draw(512)
            with reduced_precision():
                parts = label_losses(self.logits(self.summary(ids)), targets.of(rows))
            return parts | {"conditions": parts["conditions"] / 3}

        return fit("Chinese teacher", {self.encoder: 1.2e-4, self.heads: 2e-3}, losses, budget, state)

    def read(self, texts: Sequence[str]) -> dict[str, Tensor]:
        summaries = Tokens(list(map(self._encode, texts))).through(self.eval().summary)
        return {head: x.detach() for head, x in probabilities(self.logits(summaries)).items() if head in TAUGHT}

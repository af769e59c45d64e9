"""The case-note paper's three taggers: BERT, BiLSTM-CRF and BERT-BiLSTM-CRF, which is also our teacher."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from acuedge.text.normalise import language_of, normalise
from acuedge.text.tags import tags_for
from acuedge.text.tokenizer import PAD
from acuedge_train.fitting import DEVICE, Budget, fit, reduced_precision
from acuedge_train.text.base import BaseTokenizer, load_base
from acuedge_train.text.notes import KINDS, Record
from acuedge_train.text.tagging import TaggedTokens, excerpts, tag, tag_loss

FORMS = ("BiLSTM-CRF", "BERT", "BERT-BiLSTM-CRF")
TAGS = tags_for(KINDS)
_CHARACTERS, _EMBEDDING, _HIDDEN = 21_128, 128, 160


class Crf(nn.Module):
    def __init__(self, tags: int) -> None:
        super().__init__()
        self.steps = nn.Parameter(torch.zeros(tags, tags))

    def loss(self, scores: Tensor, labels: Tensor, real: Tensor) -> Tensor:
        path = scores.gather(2, labels[..., None])[..., 0]
        steps = self.steps[labels[:, :-1], labels[:, 1:]]
        return (self._all_paths(scores, real) - (path * real).sum() - (steps * real[:, 1:]).sum()) / real.sum()

    @torch.enable_grad()
    def marginals(self, scores: Tensor, real: Tensor) -> Tensor:
        scores = scores.detach().requires_grad_()
        return torch.autograd.grad(self._all_paths(scores, real), scores)[0]

    def _all_paths(self, scores: Tensor, real: Tensor) -> Tensor:
        """The log of the summed weight of every sequence of tags, added up over the batch."""
        first, *rest = scores.unbind(dim=1)
        total = first
        for index, row in enumerate(rest, 1):
            total = torch.where(real[:, index, None], (total[..., None] + self.steps).logsumexp(dim=1) + row, total)
        return total.logsumexp(dim=1).sum()


class Tagger(nn.Module):
    def __init__(self, form: str) -> None:
        super().__init__()
        self.tokenizer, self.pretrained = BaseTokenizer(), "BERT" in form
        self.encoder = load_base() if self.pretrained else nn.Embedding(_CHARACTERS, _EMBEDDING)
        width = 768 if self.pretrained else _EMBEDDING
        self.top = nn.ModuleDict({"drop": nn.Dropout(0.1 if self.pretrained else 0.3)})
        self.crf = Crf(len(TAGS)) if "CRF" in form else None
        if "LSTM" in form:
            self.top["lstm"], width = nn.LSTM(width, _HIDDEN, batch_first=True, bidirectional=True), 2 * _HIDDEN
        self.top["out"] = nn.Linear(width, len(TAGS))

    def forward(self, ids: Tensor) -> Tensor:
        with reduced_precision():
            states = self.top["drop"](self.encoder(ids))
        if "lstm" in self.top:
            states = self.top["drop"](self.top["lstm"](states.float())[0])
        return self.top["out"](states.float())

    def learn(self, records: Sequence[Record], budget: Budget, state: Path | None = None) -> int:
        """From the Chinese ones among the records."""
        chinese = [record for record in records if language_of(normalise(record.text)) == "zh"]
        texts = list(excerpts(chinese, 3 if self.pretrained else 10, swaps=0.15))
        tokens = TaggedTokens(texts, self.tokenizer, {"tags": TAGS})

        def losses() -> dict[str, Tensor]:
            ids, labels = tokens.labelled(640 if self.pretrained else 1280)
            if self.crf:
                return {"tags": self.crf.loss(self(ids), labels["tags"].clamp_min(0), ids != PAD)}
            return {"tags": tag_loss(self(ids), labels["tags"])}

        rates = {self.encoder: 8e-5, self.top: 1.5e-3} if self.pretrained else {self.encoder: 3e-2, self.top: 6e-3}
        self.to(DEVICE)
        return fit("tagger", rates | ({self.crf: 2e-2} if self.crf else {}), losses, budget, state)

    def read(self, records: Sequence[Record]) -> list[Record]:
        def probabilities(ids: Tensor) -> Tensor:
            return self.crf.marginals(self(ids), ids != PAD) if self.crf else self(ids).softmax(dim=2)

        self.eval()
        return tag(probabilities, self.tokenizer, TAGS, records)

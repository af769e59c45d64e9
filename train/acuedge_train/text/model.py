"""BERT in plain torch, with one head for each question that is asked of a text or of its tokens."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from acuedge.text.tokenizer import PAD

WIDTH, ATTENTION_HEADS, LONGEST = 384, 12, 128
STUDENT_LAYERS, STUDENT_FEED_FORWARD = 6, 384
EXCLUSIVE = ("meridians", "points", "own")  # heads whose outputs sum to 1; the others answer yes or no for each label
Names = Mapping[str, list[str]]  # each head's labels


class Layer(nn.Module):
    def __init__(self, width: int, feed_forward: int, dropout: float, attention: int | None = None) -> None:
        """`attention` is the width of all the heads together, if some are gone."""
        super().__init__()
        self.drop, self.head_size = nn.Dropout(dropout), width // ATTENTION_HEADS
        self.qkv, self.merge = nn.Linear(width, 3 * (attention or width)), nn.Linear(attention or width, width)
        self.expand, self.shrink = nn.Linear(width, feed_forward), nn.Linear(feed_forward, width)
        self.first_norm, self.second_norm = nn.LayerNorm(width), nn.LayerNorm(width)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        q, k, v = (part.unflatten(2, (-1, self.head_size)).transpose(1, 2) for part in self.qkv(x).chunk(3, dim=2))
        attended = ((q @ k.mT) * q.shape[-1] ** -0.5 + mask).softmax(dim=3) @ v
        x = self.first_norm(x + self.drop(self.merge(attended.transpose(1, 2).flatten(2))))
        return self.second_norm(x + self.drop(self.shrink(F.gelu(self.expand(x)))))


class Bert(nn.Module):
    def __init__(self, vocabulary: int, layers: int, feed_forward: int, dropout: float = 0, width: int = WIDTH) -> None:
        super().__init__()
        self.width, self.drop = width, nn.Dropout(dropout)
        self.tokens = nn.Embedding(vocabulary, width)
        self.places = nn.Parameter(torch.zeros(LONGEST, width))
        self.norm = nn.LayerNorm(width)
        self.layers = nn.ModuleList(Layer(width, feed_forward, dropout) for _ in range(layers))

    def forward(self, ids: Tensor) -> Tensor:
        """One state a token, and zeros for the padding, which changes nothing."""
        real = (ids != PAD).float()
        mask = (real[:, None, None] - 1) * 1e4  # small enough for fp16
        x = self.drop(self.norm(self.tokens(ids) + self.places[: ids.shape[1]]))
        for layer in self.layers:
            x = layer(x, mask)
        return x * real[..., None]


def summarise(states: Tensor, ids: Tensor) -> Tensor:
    """One vector a text: the mean of its tokens' states."""
    real = (ids != PAD).float()
    return ((real / real.sum(dim=1, keepdim=True).clamp_min(1.0))[:, None] @ states)[:, 0]


class TokenHead(nn.Linear):
    """Labels each token from its own state and its two neighbours', which helps to place the ends of a span."""

    def __init__(self, width: int, labels: int) -> None:
        super().__init__(3 * width, labels)

    def forward(self, states: Tensor) -> Tensor:
        wide = F.pad(states, (0, 0, 1, 1))
        return super().forward(torch.cat([wide[:, :-2], states, wide[:, 2:]], dim=2))


class TextModel(nn.Module):
    def __init__(self, encoder: Bert, labels: Names, token_labels: Names | None = None) -> None:
        super().__init__()
        self.encoder = encoder
        self.heads = nn.ModuleDict({head: nn.Linear(encoder.width, len(names)) for head, names in labels.items()})
        self.token_heads = nn.ModuleDict(
            {
                head: (nn.Linear if head == "terms" else TokenHead)(encoder.width, len(names))
                for head, names in (token_labels or {}).items()
            }
        )
        for head in labels.keys() - EXCLUSIVE:  # start near the share of labels that hold
            self.heads[head].load_state_dict(
                {"bias": -torch.tensor(len(labels[head])).log().repeat(len(labels[head]))}, False
            )

    def summary(self, ids: Tensor) -> Tensor:
        return summarise(self.encoder(ids), ids)

    def logits(self, summary: Tensor) -> dict[str, Tensor]:
        return {name: head(summary).float() for name, head in self.heads.items()}

    def forward(self, ids: Tensor) -> dict[str, Tensor]:
        states = self.encoder(ids)
        tokens = {name: head(states).softmax(dim=2) for name, head in self.token_heads.items()}
        if "terms" in tokens:  # hundreds of columns a token would cost more to copy out than to reduce here
            sure, best = tokens["terms"].amax(dim=2), tokens["terms"].argmax(dim=2)
            tokens["terms"] = torch.stack([best.float(), sure], dim=2)
        return probabilities(self.logits(summarise(states, ids))) | tokens


def student_from(weights: dict[str, Tensor], about: Mapping[str, Any]) -> TextModel:
    encoder = Bert(len(about["vocabulary"]), 0, 0)
    for layer in range(STUDENT_LAYERS):
        units, attention = (weights[f"encoder.layers.{layer}.{name}.weight"].shape[1] for name in ("shrink", "merge"))
        encoder.layers.append(Layer(WIDTH, units, 0, attention))
    model = TextModel(encoder, about["labels"], about.get("token_labels"))
    model.load_state_dict(weights)
    return model.eval()


@torch.no_grad()
def keep_labels(old: TextModel, old_names: Names, new: TextModel, new_names: Names) -> None:
    """Copy what the old model's heads know of each label that the new one's have too."""
    before, after = ({**model.heads, **model.token_heads} for model in (old, new))
    for head in old_names.keys() & new_names.keys():
        for source, target in zip(before[head].parameters(), after[head].parameters(), strict=True):
            for row, name in enumerate(new_names[head]):
                if name in old_names[head]:
                    target[row] = source[old_names[head].index(name)]


def probabilities(logits: dict[str, Tensor]) -> dict[str, Tensor]:
    return {head: x.softmax(dim=1) if head in EXCLUSIVE else x.sigmoid() for head, x in logits.items()}

"""bert-base-chinese, from which the Chinese teachers start."""

import torch
from torch import Tensor

from acuedge.text.tokenizer import SPECIAL, Tokenizer
from acuedge_train.pretrained import pretrained_file, pretrained_weights
from acuedge_train.text.model import LONGEST, Bert

BASE = "google-bert/bert-base-chinese"
_FROZEN_LAYERS = 3  # the lowest; this saves a sixth of the time
_START, _END, _UNKNOWN = 101, 102, 100
_PARTS = {
    "merge": "attention.output.dense",
    "first_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "shrink": "output.dense",
    "second_norm": "output.LayerNorm",
}


def bert_from(published: dict[str, Tensor]) -> Bert:
    """A 12-layer BERT from weights under Hugging Face's names. Its token embeddings stay as they are in training,
    so that words which training never shows keep their place among the rest."""
    weights = {
        name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias"): value.float()
        for name, value in published.items()
    }
    state = {
        "tokens.weight": weights["embeddings.word_embeddings.weight"],
        "places": weights["embeddings.position_embeddings.weight"][:LONGEST]
        + weights["embeddings.token_type_embeddings.weight"][0],
    }
    for kind in ("weight", "bias"):
        state[f"norm.{kind}"] = weights[f"embeddings.LayerNorm.{kind}"]
        for layer in range(12):
            theirs = f"encoder.layer.{layer}"
            attention = [weights[f"{theirs}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
            state[f"layers.{layer}.qkv.{kind}"] = torch.cat(attention)
            state |= {
                f"layers.{layer}.{ours}.{kind}": weights[f"{theirs}.{part}.{kind}"] for ours, part in _PARTS.items()
            }
    vocabulary, width = state["tokens.weight"].shape
    encoder = Bert(vocabulary, 12, 4 * width, dropout=0.1, width=width)
    encoder.load_state_dict(state)
    encoder.tokens.requires_grad_(False)
    return encoder


def load_base() -> Bert:
    weights = pretrained_weights(BASE)
    tokens = weights["bert.embeddings.word_embeddings.weight"]
    tokens[SPECIAL.index("[UNK]")] = tokens[_UNKNOWN]
    encoder = bert_from(weights)
    for part in (encoder.places, encoder.norm, encoder.layers[:_FROZEN_LAYERS]):
        part.requires_grad_(False)
    return encoder


class BaseTokenizer(Tokenizer):
    """One token for each of the student's words, between a start and an end token, so that their tags line up."""

    def __init__(self) -> None:
        super().__init__(pretrained_file(BASE, "vocab.txt").read_text(encoding="utf-8").split("\n"))

    def locate(self, text: str) -> tuple[list[int], list[int]]:
        ids, firsts = super().locate(text)
        return [_START, *(ids[first] for first in firsts), _END], list(range(1, len(firsts) + 1))

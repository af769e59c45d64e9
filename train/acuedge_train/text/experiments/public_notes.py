"""Symptom F1 on the public sets of labelled notes. Their conventions differ, so each gets a head of its own."""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pycrfsuite
import torch
from torch import Tensor, nn

from acuedge.text.tags import TagDecoder, tags_for
from acuedge.text.tokenizer import Tokenizer
from acuedge_train.figures import Figure
from acuedge_train.fitting import DEVICE, Budget, fit, reduced_precision
from acuedge_train.text.corpus import public_set
from acuedge_train.text.model import WIDTH, TokenHead
from acuedge_train.text.notes import Record
from acuedge_train.text.recipe import load_student
from acuedge_train.text.tagging import TaggedTokens, excerpts, labelled_words, strict_f1, tag, tag_loss

# What each set calls a symptom
SYMPTOMS = {
    "web": "SYM",
    "literature": "临床表现",
    "formulary": "主治",
    "classics": "SYM",
    "cmedqa": "symptom",
    "imcs21": "Symptom",
}
_RUNS = [(-2, -1), (-1, 0), (0, 1), (1, 2), (2, 3), (-2, 0), (-1, 1), (0, 2), (1, 3), (-1, 2)]  # the CRF's features


def score_public_notes(data: Path, checkpoint: Path, budget: Budget) -> Iterator[Figure]:
    """A copy of the checkpoint's encoder is tuned on all the sets together. Nothing of it is kept."""
    train, test = ({name: _records(data, name, split) for name in SYMPTOMS} for split in ("train", "test"))
    tags = {name: tags_for(sorted({span[2] for record in train[name] for span in record.spans})) for name in train}
    student, about = load_student(checkpoint)
    encoder, tokenizer = student.encoder, Tokenizer(about["vocabulary"])
    heads = nn.ModuleDict({name: TokenHead(WIDTH, len(tags[name])) for name in tags}).to(DEVICE)
    tokens = {
        name: TaggedTokens(list(excerpts(train[name], 4, swaps=0.2)), tokenizer, {name: tags[name]}) for name in train
    }
    shares = [sum(len(record.spans) for record in train[name]) ** 0.6 for name in train]

    def losses() -> dict[str, Tensor]:
        parts = []
        for name in random.choices(list(tokens), shares, k=2):
            ids, labels = tokens[name].labelled(768)
            with reduced_precision():
                parts.append(tag_loss(heads[name](encoder(ids)), labels[name]))
        return {"tags": torch.stack(parts).mean()}

    fit("public sets", {encoder: 3e-4, heads: 1e-3}, losses, budget)
    for name, symptom in SYMPTOMS.items():
        ours = tag(nn.Sequential(encoder, heads[name], nn.Softmax(dim=2)), tokenizer, tags[name], test[name])
        for model, found in (("student", ours), ("character CRF", _crf(train[name], test[name], symptom))):
            yield Figure(f"{name}: symptom F1, {model}", strict_f1(test[name], found, symptom.__eq__), len(found))


def _records(data: Path, name: str, split: str) -> list[Record]:
    return [
        Record(row["text"], [(span["start"], span["end"], span["type"]) for span in row["spans"]])
        for row in public_set(data, name, split)
        if row["text"].strip()
    ]


def _crf(train: list[Record], test: list[Record], symptom: str) -> list[Record]:
    def features(record: Record) -> list[list[str]]:
        words = ["", "", *record.by_word()[0], "", ""]
        return [[f"{a}:{b}:{''.join(words[i + a : i + b])}" for a, b in _RUNS] for i in range(2, len(words) - 2)]

    trainer = pycrfsuite.Trainer(params={"c1": 0.05, "c2": 0.05, "max_iterations": 80}, verbose=False)
    for record in train:
        symptoms = Record(record.text, [span for span in record.spans if span[2] == symptom])
        trainer.append(features(record), [tag for stretch in labelled_words(symptoms, {}) for _, tag, _ in stretch])
    tags, tagger = tags_for([symptom]), pycrfsuite.Tagger()
    decoder = TagDecoder(tags)
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(path := f"{folder}/crf")
        tagger.open(path)
        paths = [np.eye(len(tags))[list(map(tags.index, tagger.tag(features(record))))] for record in test]
    return [record.with_words(decoder.spans(path)) for record, path in zip(test, paths, strict=True)]

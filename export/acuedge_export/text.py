"""The export spec of the text model."""

from pathlib import Path
from typing import Any

import numpy as np

from acuedge.text.normalise import normalise
from acuedge_export.spec import Spec
from acuedge_train.text.examples import read_examples
from acuedge_train.text.notes import read_notes
from acuedge_train.text.recipe import load_student

# A short text runs at a short length. Finer steps are slower: LiteRT packs a copy of the weights for each length,
# and the copies evict each other from the processor's cache. Windows longer than 64 lose a complaint amid small talk.
LENGTHS = [8, 16, 32, 64]
_ONE_OF, _EACH_OF = "probabilities of its `labels`, which sum to 1", "a probability for each of its `labels`"
_TENSORS: dict[str, dict[str, Any]] = {
    "ids": {"meaning": "places in `vocabulary`, padded with 0 to one of `lengths`", "layout": "batch, token"},
    **{head: {"meaning": _ONE_OF} for head in ("meridians", "points", "own")},
    **{head: {"meaning": _EACH_OF} for head in ("organs", "principles", "conditions", "patterns")},
    "complaint": {"meaning": "the chance that the text is a complaint"},
    "emergency": {"meaning": "the chance that it tells of an emergency"},
    "tags": {"meaning": "for each token, probabilities of its `token_labels`"},
    "terms": {"meaning": "for each token, the place of the likeliest of its `token_labels`, and its probability"},
}


def text_spec(checkpoints: Path) -> Spec:
    model, about = load_student(checkpoints / "text.safetensors")
    samples = [np.arange(2, 2 + length, dtype=np.int32)[None] for length in LENGTHS]
    examples = [each for each in read_examples(None) if each.split == "dev" and "meridians" in each.labels]
    notes = [note for note in read_notes(None) if note.split == "test"]
    cases = [example.text for example in examples] + [normalise(note.text) for note in notes]
    labels: dict[str, list[Any]] = {
        "meridian": [example.meridian for example in examples] + [None] * len(notes),
        "findings": [None] * len(examples) + [note.by_word()[1] for note in notes],
    }
    about |= {"lengths": LENGTHS}
    return Spec("text", model.cpu(), "ids", samples, _TENSORS, about, cases, labels, wide=".shrink")

"""The export spec of the text model."""

from pathlib import Path

import numpy as np

from acuedge.text.encoder import padded
from acuedge.text.normalise import normalise
from acuedge.text.tokenizer import Tokenizer
from acuedge_export.spec import Outputs, Spec
from acuedge_train.checkpoint import load_checkpoint
from acuedge_train.text.examples import read_examples
from acuedge_train.text.model import student_from
from acuedge_train.text.notes import read_notes

# A short text runs at a short length. Finer steps are slower: LiteRT packs a copy of the weights for each length,
# and the copies evict each other from the processor's cache. Windows longer than 64 lose a complaint amid small talk.
LENGTHS = [8, 16, 32, 64]
_MEASURE = "share of top meridians or of tags changed, whichever is greater"


def text_spec(checkpoints: Path) -> Spec:
    weights, about = load_checkpoint(checkpoints / "text.safetensors")
    model = student_from(weights, about)
    encode = Tokenizer(about["vocabulary"]).encode
    texts = [encode(example.text) for example in read_examples(None) if example.split == "dev"]
    texts += [(texts[index] * length)[:length] for index, length in enumerate(LENGTHS)]
    texts += [encode(normalise(note.text))[: LENGTHS[-1]] for note in read_notes(None) if note.split == "test"]
    samples = [padded(ids, LENGTHS) for ids in texts]
    about |= {"lengths": LENGTHS}
    by_token = tuple(about.get("token_labels", ()))
    return Spec("text", model, "ids", samples, False, about, _MEASURE, _changed, 0.02, by_token)


def _changed(exact: Outputs, quantised: Outputs) -> float:
    heads = exact.keys() & {"meridians", "tags"}
    return max(float(np.mean(exact[head].argmax(axis=-1) != quantised[head].argmax(axis=-1))) for head in heads)

"""The pretrained teacher, the student's vocabulary, and the student cut from the teacher."""

import re
from collections import Counter
from string import ascii_lowercase, digits, punctuation

import torch
from tokenizers import Tokenizer as Pieces

from acuedge.atlas import Atlas
from acuedge.text.normalise import is_han, normalise
from acuedge.text.tokenizer import SPECIAL, WORDS
from acuedge_train.pretrained import pretrained_file, pretrained_weights
from acuedge_train.text.base import bert_from
from acuedge_train.text.example import HEADS, Example
from acuedge_train.text.model import LONGEST, STUDENT_FEED_FORWARD, STUDENT_LAYERS, TextModel, student_from

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
VOCABULARY, _WORD_PIECES = 12_000, 1_300


class TeacherTokenizer:
    """The teacher's own word pieces, with ids one higher, so that 0 pads here as it does for the student."""

    def __init__(self) -> None:
        self._pieces = Pieces.from_file(str(pretrained_file(TEACHER, "tokenizer.json")))
        self._pieces.no_padding()
        self._pieces.enable_truncation(LONGEST)

    def encode(self, texts: list[str]) -> list[list[int]]:
        return [[index + 1 for index in encoding.ids] for encoding in self._pieces.encode_batch_fast(texts)]

    def split(self, word: str) -> list[str]:
        return [piece for piece in self._pieces.encode(word, add_special_tokens=False).tokens if piece != "▁"]

    def ids_for(self, token: str) -> list[int]:
        """The pieces that stand for one of the student's tokens."""
        whole = self._pieces.token_to_id(token.removeprefix("##")) if not token.isalpha() or is_han(token[0]) else None
        pieces = [whole] if whole is not None else map(self._pieces.token_to_id, self.split(token.removeprefix("##")))
        return [index + 1 for index in pieces if index is not None] or [0]


def load_teacher() -> TextModel:
    weights = pretrained_weights(TEACHER)
    tokens = weights["embeddings.word_embeddings.weight"]
    return TextModel(
        bert_from(weights | {"embeddings.word_embeddings.weight": torch.cat([tokens[1:2], tokens])}), HEADS
    )


def choose_vocabulary(examples: list[Example], pieces: TeacherTokenizer) -> list[str]:
    """Every character of the labels and the atlas, common word pieces, then the commonest words and characters."""
    counts: Counter[str] = Counter()
    for example in examples:
        counts.update(WORDS.findall(example.text) * (1 if example.kind == "unlabelled" else 6))
    counts.update(WORDS.findall(normalise(" ".join(point.name["zh"] for point in Atlas().points.values()))) * 100)
    endings = Counter(f"##{piece}" for word in counts if word.isascii() for piece in pieces.split(word)[1:])
    letters = [*ascii_lowercase, *(f"##{letter}" for letter in ascii_lowercase), *digits, *punctuation]
    chosen = dict.fromkeys([*SPECIAL, *letters, *(piece for piece, _ in endings.most_common(_WORD_PIECES))])
    ranked = sorted(counts, key=lambda word: (-counts[word] * (8 if is_han(word[0]) else 1), word))
    return [token for token in chosen | dict.fromkeys(ranked) if not re.search(r"[\s▁]", token)][:VOCABULARY]


@torch.no_grad()
def cut_student(teacher: TextModel, vocabulary: list[str], pieces: TeacherTokenizer) -> TextModel:
    """The teacher's every second layer, its strongest feed-forward units, and averages of its embeddings."""
    state = {name: value.cpu() for name, value in teacher.state_dict().items()}
    tokens = state["encoder.tokens.weight"]
    cut = {name: value for name, value in state.items() if ".layers." not in name}
    cut["encoder.tokens.weight"] = torch.stack([tokens[pieces.ids_for(token)].mean(dim=0) for token in vocabulary])
    for index in range(STUDENT_LAYERS):
        layer = {name: value.cpu() for name, value in teacher.encoder.layers[2 * index].state_dict().items()}
        strength = layer["expand.weight"].norm(dim=1) * layer["shrink.weight"].norm(dim=0)
        units = strength.topk(STUDENT_FEED_FORWARD).indices
        layer |= {name: layer[name][units] for name in ("expand.weight", "expand.bias")}
        layer["shrink.weight"] = layer["shrink.weight"][:, units]
        cut |= {f"encoder.layers.{index}.{name}": value for name, value in layer.items()}
    return student_from(cut, {"vocabulary": vocabulary, "labels": HEADS})

"""Teaching a model to tag words, and scoring its spans."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from acuedge.text.encoder import windows
from acuedge.text.findings import NEGATED
from acuedge.text.tags import TagDecoder, Tagged, span_f1
from acuedge.text.tokenizer import Tokenizer
from acuedge_train.text.batches import Tokens, as_table
from acuedge_train.text.notes import Record, term_key

WINDOW, UNLABELLED = 64, -100
Labelled = list[tuple[str, str, str | None]]  # each word with its tag, and its symptom's term where that is known
_STOPS = frozenset(",.;:!?。")


def labelled_words(record: Record, terms: Mapping[str, str]) -> list[Labelled]:
    """A record in stretches, each one span or one word outside any."""
    words, spans = record.by_word()
    stretches: list[Labelled] = []
    done = 0
    for first, last, kind in sorted(spans):
        if first < done:  # the public sets nest a few spans
            continue
        stretches += [[(word, "O", None)] for word in words[done:first]]
        places = "S" if last - first == 1 else "B" + "I" * (last - first - 2) + "E"
        term = terms.get(term_key(words[first:last])) if kind in ("symptom", NEGATED) else None
        stretches.append([(word, f"{at}-{kind}", term) for word, at in zip(words[first:last], places, strict=True)])
        done = last
    return stretches + [[(word, "O", None)] for word in words[done:]]


def excerpts(
    records: Sequence[Record], passes: int = 1, terms: Mapping[str, str] | None = None, swaps: float = 0
) -> Iterator[Labelled]:
    """The records, cut up afresh for each pass. After the first pass, a share of spans are swapped for others of their
    kind, so that the model learns from the context as well as from the words."""
    notes = [labelled_words(record, terms or {}) for record in records]
    alike = defaultdict(list)
    for stretch in (stretch for note in notes for stretch in note if stretch[0][1] != "O"):
        alike[stretch[0][1][2:], stretch[0][0].isascii()].append(stretch)
    for turn in range(passes):
        for note in notes:
            words: Labelled = []
            for stretch in note:
                others = alike[stretch[0][1][2:], stretch[0][0].isascii()]
                swapped = turn and len(stretch) > 1 and random.random() < swaps
                words += random.choice(others) if swapped else stretch
            yield from _cut(words)


def _cut(words: Labelled) -> Iterator[Labelled]:
    """Mostly at punctuation, as people write; sometimes anywhere, as windows fall."""
    while words:
        end = random.choice([WINDOW, WINDOW, WINDOW, random.randint(8, WINDOW)])
        stops = [index + 1 for index, (word, _, _) in enumerate(words[:end]) if word in _STOPS]
        if stops and end < len(words) and (end < WINDOW or random.random() < 0.6):
            end = stops[-1]
        yield words[: end - (words[:end][-1][0] in _STOPS and end > 1 and random.random() < 0.3)]
        words = words[end:]


class TaggedTokens(Tokens):
    """Excerpts as ids, with the label of each word at its first piece."""

    def __init__(self, texts: Sequence[Labelled], tokenizer: Tokenizer, names: Mapping[str, list[str]]) -> None:
        """`names` has the labels of the head for tags, and then those of any head for terms."""
        located = [tokenizer.locate(" ".join(word for word, _, _ in text)) for text in texts]
        super().__init__([ids for ids, _ in located])
        self._labels = {}
        for column, (head, labels) in enumerate(names.items(), 1):
            number: dict[str | None, int] = {label: index for index, label in enumerate(labels)}
            rows = [[UNLABELLED] * len(ids) for ids, _ in located]
            for row, text, (_, firsts) in zip(rows, texts, located, strict=True):
                for first, word in zip(firsts, text, strict=True):
                    row[first] = number.get(word[column], UNLABELLED)
            self._labels[head] = as_table(rows, UNLABELLED)

    def labelled(self, tokens: int) -> tuple[Tensor, dict[str, Tensor]]:
        rows, ids = self.draw(tokens)
        return ids, {head: table[rows, : ids.shape[1]].long() for head, table in self._labels.items()}


def tag_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """The mean over the labelled tokens, or zero without any."""
    total = F.cross_entropy(logits.flatten(0, 1).float(), labels.flatten(), reduction="sum")
    return total / (labels != UNLABELLED).sum().clamp_min(1)


@torch.no_grad()
def tag(
    probabilities: Callable[[Tensor], Tensor], tokenizer: Tokenizer, tags: list[str], records: Sequence[Record]
) -> list[Record]:
    """The records with the spans that a model in training finds in them, window by window as the note reader does."""
    notes = [record.by_word()[0] for record in records]
    cuts = [(index, *cut) for index, words in enumerate(notes) for cut in windows(len(words), WINDOW)]
    located = [tokenizer.locate(" ".join(notes[index][window])) for index, window, _ in cuts]
    rows = {}
    for numbers, ids in Tokens([ids for ids, _ in located]).in_order(2048):
        for number, row in zip(numbers.tolist(), probabilities(ids).detach().float().cpu().numpy(), strict=True):
            rows[number] = row[np.minimum(located[number][1], len(row) - 1).astype(int)]
    parts = defaultdict(list)
    for number, (index, _, kept) in enumerate(cuts):
        parts[index].append(rows[number][kept])
    decoder = TagDecoder(tags)
    return [
        record.with_words(decoder.spans(np.concatenate(parts[index]))) if notes[index] else record
        for index, record in enumerate(records)
    ]


def strict_f1(truth: Sequence[Record], found: Sequence[Record], keep: Callable[[str], bool] = bool) -> float | None:
    """A span counts if both ends and the type are right. A negated symptom is of the type symptom."""

    def spans(record: Record) -> list[Tagged]:
        typed = [(start, end, "symptom" if kind == NEGATED else kind) for start, end, kind in record.spans]
        return [span for span in typed if keep(span[2])]

    return span_f1([*map(spans, truth)], [*map(spans, found)])

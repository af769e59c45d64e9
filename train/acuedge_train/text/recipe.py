"""The stages that train the text model. Each is kept in a folder, so that a second run goes on from there."""

import hashlib
import json
import random
import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from torch import Tensor

from acuedge.files import write_whole
from acuedge.text.normalise import is_han, normalise
from acuedge.text.tokenizer import Tokenizer
from acuedge_train import team
from acuedge_train.checkpoint import load_checkpoint, save_checkpoint
from acuedge_train.fitting import DEVICE, Budget, scaled_rate, seed
from acuedge_train.text.batches import Tokens
from acuedge_train.text.books import LABELS
from acuedge_train.text.compose import Composer, denial_lists
from acuedge_train.text.corpus import passages
from acuedge_train.text.differentiation import Differentiator
from acuedge_train.text.distillation import TOKEN_HEADS, calibrate, taught_phrases, teach
from acuedge_train.text.example import HEADS, Example
from acuedge_train.text.examples import read_examples, unlabelled_phrases
from acuedge_train.text.first_student import first_student
from acuedge_train.text.model import TextModel, keep_labels, student_from
from acuedge_train.text.narrowing import WEIGHTS, narrow, weights_in
from acuedge_train.text.notes import Record, read_notes
from acuedge_train.text.pretraining import pretrain, widen
from acuedge_train.text.taggers import Tagger
from acuedge_train.text.tagging import TaggedTokens, excerpts

Student = tuple[TextModel, dict[str, Any]]  # with its checkpoint's description
Teacher = TypeVar("Teacher", Differentiator, Tagger)
CHECKPOINT = "text.safetensors"
_TO_TAG = {"cases": 1, "visits": 2, "notes": 3, "zh": 3}  # characters of each kind, for each two messages composed


@dataclass(frozen=True)
class TextRecipe:
    """The defaults suit a GPU."""

    messages: int = 600_000
    batch: int = 512  # texts of 16 tokens
    first_teacher: Budget = Budget(4_000)
    first_student: Budget = Budget(16_000)
    pretraining: Budget = Budget(8_000)
    differentiator: Budget = Budget(1_100)
    tagger: Budget = Budget(1_500)
    student: Budget = Budget(16_000)
    narrowing: Budget = Budget(16_000)

    @property
    def sizes(self) -> tuple[int, int]:
        return self.messages, 16 * self.batch

    @property
    def pace(self) -> float:
        return scaled_rate(1, self.batch, TextRecipe.batch)


class Stages:
    def __init__(self, data: Path | None, folder: Path, recipe: TextRecipe, start: Path | None = None) -> None:
        """The checkpoint in `start` takes the place of the first student."""
        self.data, self.folder, self.recipe, self._start = data, folder, recipe, start
        seed()

    @classmethod
    def under(cls, out: Path, data: Path | None, recipe: TextRecipe, start: Path | None) -> "Stages":
        """In a folder of `out` that is named by everything they depend on."""
        files = sorted(path for path in LABELS.rglob("*.*")) + ([start / CHECKPOINT] if start else [])
        digest = hashlib.sha256(
            repr((data, recipe, HEADS, team.batches)).encode() + b"".join(map(Path.read_bytes, files))
        )
        return cls(data, out / f"text-{digest.hexdigest()[:8]}", recipe, start)

    @cached_property
    def examples(self) -> list[Example]:
        return read_examples(self.data)

    @cached_property
    def train(self) -> list[Example]:
        return [example for example in self.examples if example.split == "train"]

    @cached_property
    def notes(self) -> list[Record]:
        return [record for record in read_notes(self.data) if record.split == "train"]

    def first(self) -> Student:
        def run() -> Student:
            if self._start:
                return load_student(self._start / CHECKPOINT)
            budgets = self.recipe.first_teacher, self.recipe.first_student
            return first_student(self.train, self.recipe.sizes, self.recipe.pace, budgets)

        return self._student("first", run)

    def pretrained(self) -> Student:
        """Without a data folder there are no classics, and the first student stays as it is."""

        def run(data: Path) -> Student:
            (student, about), corpus, composer = self.first(), passages(data), Composer(self.train, seed=2)
            about["vocabulary"] = widen(student, about["vocabulary"], corpus)
            tokenizer, (count, size) = Tokenizer(about["vocabulary"]), self.recipe.sizes
            messages = [composer.labelled() if index % 4 else composer.unlabelled() for index in range(count // 8 + 1)]
            kept, state = Tokens([tokenizer.encode(each.text) for each in messages]), self.folder / "pretraining.state"
            steps = pretrain(
                student, tokenizer, corpus, kept, size, 1e-3 * self.recipe.pace, self.recipe.pretraining, state
            )
            about["training"]["pretraining"] = {"steps": steps, "tokens": size}
            return student, about

        return self._student("pretrained", partial(run, self.data)) if self.data else self.first()

    def differentiator(self) -> Differentiator:
        return self._teacher("differentiator", Differentiator(), self.train, self.recipe.differentiator)

    def tagger(self) -> Tagger:
        return self._teacher("tagger", Tagger("BERT-BiLSTM-CRF"), self.notes, self.recipe.tagger)

    def taught_phrases(self) -> list[Example]:
        def run() -> list[Example]:
            phrases = unlabelled_phrases(self.data, self.examples)[: self.recipe.messages]
            return list(taught_phrases(self.differentiator(), *self.first(), phrases))

        return [Example(**fields) for fields in self._kept("phrases", run)]

    def taught_notes(self) -> list[Record]:
        def run() -> list[Record]:
            texts = [e.text for e in self.train if e.kind == "indication" and is_han(e.text[0])][::3]
            labelled = {normalise(record.text) for record in self.notes}
            for kind, pool in (passages(self.data) if self.data else {}).items():
                pool = [text for text in random.sample(pool, len(pool)) if text.strip() and text not in labelled]
                mean = sum(map(len, pool)) / max(len(pool), 1) or 1
                texts += pool[: int(_TO_TAG.get(kind, 0) * self.recipe.messages / 4 / mean)]
            return self.tagger().read([Record(text, []) for text in texts[: self.recipe.messages]])

        return [Record(fields["text"], list(map(tuple, fields["spans"]))) for fields in self._kept("notes", run)]

    def distilled(self) -> Student:
        def run() -> Student:
            examples, notes = self.train + self.taught_phrases(), {6: self.notes, 2: self.taught_notes()}
            return self.taught(self.pretrained(), examples, notes, 8e-4, self.folder / "student.state")

        return self._student("distilled", run)

    def narrowed(self, start: Student) -> Student:
        """It learns from `start`, on composed messages and on notes."""
        if weights_in(start[0]) <= WEIGHTS:
            print("narrowing: the model is narrow already", file=sys.stderr)
            return start
        (whole, about), (count, size), composer = start, self.recipe.sizes, Composer(self.train, seed=3)
        messages = [(composer.labelled() if index % 6 else composer.unlabelled()).text for index in range(count)]
        corpus = passages(self.data) if self.data else {}
        running = [Record(text, []) for kind in ("cases", "visits", "zh", "en") for text in corpus.get(kind, [])]
        notes = chain(
            excerpts(self.notes, count // 20_000 + 1, swaps=0.5),
            excerpts(running[:count]),
        )
        tokenizer = Tokenizer(about["vocabulary"])
        texts = [
            Tokens(list(map(tokenizer.encode, messages)), by_text=True),
            Tokens([tokenizer.encode(" ".join(word for word, _, _ in note)) for note in notes]),
        ]
        marked = TaggedTokens(list(excerpts(list(denial_lists(count // 10 + 1)))), tokenizer, TOKEN_HEADS)
        model, steps = narrow(whole, texts, marked, size, 1e-3 * self.recipe.pace, self.recipe.narrowing)
        return model, about | {"training": about["training"] | {"narrowing": {"steps": steps, "tokens": size}}}

    def taught(
        self,
        start: Student,
        examples: list[Example],
        notes: dict[int, list[Record]],
        rate: float,
        state: Path | None = None,
    ) -> Student:
        """A student fitted to these labels and calibrated. Labels that it has not met start afresh."""
        (before, about), own = start, sorted({label for e in examples for label in e.labels.get("own", ())})
        labels = HEADS | ({"own": own} if own else {})
        old = about["labels"] | about.get("token_labels", {})
        about, recipe = about | {"labels": labels, "token_labels": TOKEN_HEADS}, self.recipe
        student = TextModel(before.encoder, labels, TOKEN_HEADS).to(DEVICE)
        keep_labels(before, old, student, labels | TOKEN_HEADS)
        steps = teach(student, about, examples, notes, recipe.sizes, rate * recipe.pace, recipe.student, state)
        calibrate(
            student,
            about,
            [example for example in self.examples if example.split == "dev" and example.kind == "indication"],
        )
        fits = [*about["training"].get("fits", []), {"steps": steps, "tokens": recipe.sizes[1]}]
        return student, about | {"training": about["training"] | {"fits": fits}}

    def _student(self, name: str, run: Callable[[], Student]) -> Student:
        if not team.has(path := self.folder / f"{name}.safetensors"):
            save_student(path, run())
        return load_student(path)

    def _teacher(self, name: str, teacher: Teacher, labelled: list[Any], budget: Budget) -> Teacher:
        if not team.has(path := self.folder / f"{name}.safetensors"):
            steps = teacher.learn(labelled, budget, self.folder / f"{name}.state")
            save_checkpoint(path, teacher.state_dict(), {"steps": steps})
        weights: dict[str, Tensor] = load_checkpoint(path)[0]
        teacher.load_state_dict(weights)
        return teacher.to(DEVICE).eval()

    def _kept(self, name: str, run: Callable[[], list[Any]]) -> list[dict[str, Any]]:
        if not team.has(path := self.folder / f"{name}.json"):
            write_whole(path, json.dumps(list(map(asdict, run()))).encode())
        return list(json.loads(path.read_bytes()))


def load_student(path: Path) -> Student:
    weights, about = load_checkpoint(path)
    return student_from(weights, about).to(DEVICE), about


def save_student(path: Path, student: Student) -> None:
    save_checkpoint(path, student[0].state_dict(), student[1])

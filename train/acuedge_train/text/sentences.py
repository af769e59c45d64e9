"""A user's own `label<TAB>sentence` files, which are the acupoint paper's format."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from acuedge.atlas import Atlas
from acuedge.errors import InputError
from acuedge.files import lines_of, read_bytes, text_of
from acuedge.text.normalise import normalise
from acuedge.text.tokenizer import Tokenizer
from acuedge_train.text.batches import Tokens
from acuedge_train.text.example import HEADS, Example
from acuedge_train.text.model import TextModel
from acuedge_train.text.splits import lot

_HELD_OUT = ("dev", "test")  # names of files
_HEADERS = {"label", "labels", "category", "class", "标签", "类别", "穴位"}


def read_sentences(paths: Sequence[Path]) -> list[Example]:
    """Files, or folders of `.tsv` files. Those named dev or test are held out; without any, a tenth of the rows."""
    files = [file for path in paths for file in (sorted(path.glob("*.tsv")) if path.is_dir() else [path])]
    rows = [(label, text, file.stem.lower() in _HELD_OUT) for file in files for label, text in _rows(file)]
    held_out = {text for _, text, held in rows if held} or _a_tenth(rows)
    if len(labels := {label for label, text, _ in rows if text not in held_out}) < 2:
        raise InputError(
            f"{', '.join(map(str, paths))}: expected sentences of at least two labels to train on, got {len(labels)}"
        )
    if len({label for label, _, _ in rows}) > len({text for _, text, _ in rows}):
        raise InputError(f"{files[0]}: there are more labels than sentences; put the label in the first column")
    atlas, examples = Atlas(), []
    for label, text, _ in rows:
        points = {point.id: 1.0 for point in atlas.find(label)[:1] if point.id in HEADS["points"]}
        heads = {
            "own": {label: 1.0},
            "points": points,
            "meridians": {label: 1.0} if label in HEADS["meridians"] else {},
        }
        examples.append(
            Example(text, "own", heads | {"complaint": {"yes": 1.0}}, "test" if text in held_out else "train")
        )
    return examples


def own_accuracy(student: TextModel, about: Mapping[str, Any], examples: list[Example]) -> float:
    encode = Tokenizer(about["vocabulary"]).encode
    summaries = Tokens([encode(example.text) for example in examples]).through(student.summary)
    guesses = student.logits(summaries)["own"].argmax(dim=1).tolist()
    right = [about["labels"]["own"][best] in e.labels["own"] for best, e in zip(guesses, examples, strict=True)]
    return sum(right) / len(right)


def _a_tenth(rows: list[tuple[str, str, bool]]) -> set[str]:
    """Every label keeps a sentence to train on."""
    return {text for _, text, _ in rows if lot(text, 10) == 0} - set({label: text for label, text, _ in rows}.values())


def _unquoted(cell: str) -> str:
    """A spreadsheet quotes a whole cell, and doubles the quotes inside it."""
    return cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _rows(file: Path) -> Iterator[tuple[str, str]]:
    lines = [
        (number, line)
        for number, line in enumerate(lines_of(text_of(read_bytes(file, 10**9), file)), 1)
        if line.strip()
    ]
    for number, line in lines:
        cells = [_unquoted(cell.strip()) for cell in line.split("\t")]
        if len(cells := [cells[0], *filter(None, cells[1:])]) != 2 or not cells[0] or not normalise(cells[1]).strip():
            raise InputError(f"{file}:{number}: expected a label, a tab and a sentence, got {line[:40]!r}")
        if number > lines[0][0] or cells[0].lower() not in _HEADERS:
            yield cells[0], normalise(cells[1])

"""Running text from the data folder, with nothing that a test split holds."""

import re
from pathlib import Path

from acuedge.text.normalise import normalise
from acuedge_train.sources import read_rows
from acuedge_train.text.splits import lot

_ONE_FILE = ("formulary", "imcs21")  # their last fifth is the test


def public_set(data: Path, name: str, split: str) -> list[dict]:
    """The train or test rows of a public set of labelled notes. No test sentence stays among the training rows."""
    if name in _ONE_FILE:
        rows = read_rows(data / "notes" / f"{name}.jsonl")
        train, test = rows[: len(rows) * 4 // 5], rows[len(rows) * 4 // 5 :]
    else:
        train, test = (read_rows(data / "notes" / f"{name}_{part}.jsonl") for part in ("train", "test"))
    tested = {row["text"] for row in test}
    return test if split == "test" else [row for row in train if row["text"] not in tested]


def split_of(source: str, text: str) -> str:
    """The split of one record of a file in the data folder."""
    if source == "notes/tcmeval_cases":
        return "test"
    if source == "notes/best4sdt_cases":
        return "dev" if lot(text, 5) == 0 else "train"
    return "test" if source.startswith("complaints/") and lot(normalise(text), 10) == 0 else "train"


def passages(data: Path) -> dict[str, list[str]]:
    """Normalised texts, by kind."""

    def records(*sources: str) -> list[str]:
        texts = [(source, row["text"]) for source in sources for row in read_rows(data / f"{source}.jsonl")]
        return [text for source, text in texts if split_of(source, text) == "train"]

    def public(*names: str) -> list[str]:
        return [row["text"] for name in names for row in public_set(data, name, "train")]

    books = [path.read_text(encoding="utf-8-sig") for path in sorted((data / "classics" / "txt").glob("*.txt"))]
    kinds = {
        "classics": [re.sub(r"<目录>.*|<篇名>|属性：|内容：|\s", "", book) for book in books],
        "visits": records("visits/classical"),
        "cases": records("notes/best4sdt_cases", "notes/textbook_cases"),
        "notes": public("web", "literature", "formulary", "classics"),
        "zh": records("complaints/zh") + public("cmedqa"),
        "en": records("complaints/en", "notes/case_reports_en"),
    }
    return {kind: list(dict.fromkeys(map(normalise, texts))) for kind, texts in kinds.items() if texts}

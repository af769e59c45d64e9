"""Which books list which points for which phrase, from the data folder."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from acuedge.arrays import Array
from acuedge.atlas import Atlas
from acuedge.atlas.index import grams
from acuedge.files import staged, write_whole
from acuedge.tables import read_table
from acuedge.text.normalise import normalise
from acuedge_train.sources import read_rows

LABELS = Path(__file__).parent / "labels"
TEXTBOOK, POINT_TABLE, TARA = "光明中医教材", "TCM_acupoint_recommendation_system", "TARA"
_BEST_KNOWN = ("针灸大成", "针灸甲乙经", TEXTBOOK, "备急千金要方", "针灸资生经", "针灸聚英")
_K1, _B = 3.0, 0.3  # of BM25
Listings = dict[str, dict[str, set[str]]]  # phrase, point, books


def read_listings(data: Path) -> Listings:
    listings: Listings = defaultdict(lambda: defaultdict(set))
    points = Atlas().body_points
    for phrase, point, book in _rows(data):
        if point in points and len(phrase := normalise(phrase).strip()) > 1:
            listings[phrase][point].add(book)
    return listings


def support(books: set[str]) -> int:
    """The number of books. The classics copy each other, so a modern textbook counts for three."""
    return len(books) + 2 * len(books & {TEXTBOOK, TARA})


def write_evidence(data: Path, path: Path) -> None:
    """The atlas's table of the labelled indications that books list for each point, and beside it, its index."""
    listings, rows = read_listings(data), []
    labels = [row for name in ("odes", "rare_indications", "indications") for row in read_table(LABELS / f"{name}.tsv")]
    for phrase, label in {normalise(row["zh"]): row for row in labels}.items():
        for point, books in listings[phrase].items():
            known = [book for book in _BEST_KNOWN if book in books]
            ordered = dict.fromkeys(known + sorted(books, key=lambda book: (book == POINT_TABLE, book)))
            condition = "".join(label["conditions"].split()[:1])
            rows.append((point, label["zh"], label["en"], condition, " ".join(ordered), support(books)))
    rows.sort(key=lambda row: (row[0], row[4] == POINT_TABLE, -row[5], len(row[1]), row[1]))
    lines = ["point\tzh\ten\tcondition\tbooks\tsupport", *("\t".join(map(str, row)) for row in rows), ""]
    write_whole(path, "\n".join(lines).encode())
    with staged(path.with_suffix(".npz")) as scratch:
        np.savez_compressed(scratch, allow_pickle=False, **index_of_indications(path))


def index_of_indications(path: Path) -> dict[str, Array]:
    listed = [(row["point"], f"{row['zh']},{row['en']}", float(row["support"])) for row in read_table(path)]
    return build_index(list(Atlas().body_points), listed)


def build_index(points: list[str], listed: Iterable[tuple[str, str, float]]) -> dict[str, Array]:
    """The arrays of a `PointIndex`, from rows of a point, a text that it is listed for, and how often."""
    counts: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    column, lengths = {point: index for index, point in enumerate(points)}, np.zeros(len(points))
    for point, text, times in listed:
        for gram in set(grams(normalise(text))):
            counts[gram][column[point]] += times
            lengths[column[point]] += times
    names = sorted(counts)
    sizes = np.array([len(counts[gram]) for gram in names])
    columns = np.array([index for gram in names for index in counts[gram]], np.int16)
    often = np.array([count for gram in names for count in counts[gram].values()])
    rarity = np.log(1 + (len(points) - sizes + 0.5) / (sizes + 0.5)).repeat(sizes)
    weights = rarity * often * (_K1 + 1) / (often + _K1 * (1 - _B + _B * lengths[columns] / lengths.mean()))
    return {
        "points": np.frombuffer("\n".join(points).encode(), np.uint8),
        "grams": np.frombuffer("\n".join(names).encode(), np.uint8),
        "starts": np.concatenate([[0], sizes.cumsum()]).astype(np.int32),
        "columns": columns,
        "weights": weights.astype(np.float16),
    }


def _rows(data: Path) -> Iterator[tuple[str, str, str]]:
    """The textbook's prescriptions are left out, since they test the ranking."""
    tables = data / "acupoints"
    for row in read_table(LABELS / "odes.tsv"):
        yield from ((row["zh"], point, row["book"]) for point in row["points"].split())
    for row in read_rows(data / "classics" / "indications.jsonl"):
        yield row["phrase"], row["code"], row["book"]
    for folder, book in (("guangming", TEXTBOOK), ("traditional", POINT_TABLE), ("tara", TARA)):
        for row in read_rows(tables / folder / "points.jsonl"):
            for phrase in re.split(r"[,.;:，。、；：]|古典|現代", row["indications"] or ""):
                yield phrase, row["code"], book
    for row in read_rows(tables / "traditional" / "symptom_points.jsonl"):
        yield row["symptom"], row["code"], POINT_TABLE

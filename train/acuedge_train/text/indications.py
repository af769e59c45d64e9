"""The labelled indications, and their split."""

from collections import Counter
from collections.abc import Iterator, Mapping

from scipy.cluster.hierarchy import DisjointSet

from acuedge.tables import read_table
from acuedge.text.normalise import normalise
from acuedge_train.text.books import LABELS
from acuedge_train.text.example import Example, Labels, complaint_labels, each_of
from acuedge_train.text.splits import lot

_SAME_SENSE = str.maketrans("疼腹", "痛肚", "部的之")


def read_indications(listed: Mapping[str, Mapping[str, float]], everyday: set[str]) -> Iterator[Example]:
    """Split 8:1:1. Translations and respellings stay together, and in training if an everyday wording is among them.

    The rare indications are for training alone, less those that would belong to a held-out group.
    """
    rows, groups, held_out = read_table(LABELS / "indications.tsv"), DisjointSet(), set[str]()
    for row in rows:
        for key in (keys := _keys(row)):
            groups.add(key)
            groups.merge(keys[0], key)
    for row in rows:
        group = groups.subset(normalise(row["zh"]))
        split = "train" if group & everyday else {0: "test", 1: "dev"}.get(lot(min(group), 10), "train")
        held_out |= set() if split == "train" else group
        yield from _translations(row, listed, split)
    for row in read_table(LABELS / "rare_indications.tsv"):
        if held_out.isdisjoint(_keys(row)):
            yield from _translations(row, listed, "train")


def _keys(row: dict[str, str]) -> tuple[str, str, str]:
    zh = normalise(row["zh"])
    return zh, normalise(row["en"]), gist(zh)


def gist(text: str) -> str:
    """The same for respellings of a Chinese phrase."""
    return text if text.isascii() else "~" + "".join(sorted(set(text.translate(_SAME_SENSE))))


def _translations(row: dict[str, str], listed: Mapping[str, Mapping[str, float]], split: str) -> list[Example]:
    zh, en, _ = _keys(row)
    labels: Labels = {
        **complaint_labels(zh, row["conditions"].split()),
        **{head: each_of(row[head].split()) for head in ("organs", "principles")},
        "meridians": Counter(row["meridian"].split()),  # one vote for each pass; the first breaks a tie
        "points": listed.get(zh, {}),
    }
    return [Example(text, "indication", labels, split) for text in (zh, en)]

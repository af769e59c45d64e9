"""The archive's speed beside its peers, and a whole run at the paper's size and beyond, on Linux."""

import argparse
import csv
import os
import random
import re
import tempfile
import time
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path

import pandas as pd
from mlxtend.frequent_patterns import fpgrowth
from mlxtend.preprocessing import TransactionEncoder
from plain_topwords import plain_words
from processes import ACUEDGE, cost_of

from acuedge_archive import discover_words, find_themes
from acuedge_train.sources import read_rows

VISITS, PATIENTS, CHARACTERS = 73_000, 26_000, 1_200_000


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def command(*arguments: object) -> tuple[float, float]:
    return cost_of(*ACUEDGE, "archive", *arguments)[:2]


def words(data: Path, folder: Path) -> None:
    texts = [row["text"] for row in read_rows(data / "visits/classical.jsonl")]
    (corpus := folder / "classical.txt").write_text("\n".join(texts), encoding="utf-8")
    discover_words(texts[:9]).words  # noqa: B018  compiles, or loads what was compiled
    ours, whole = seconds(lambda: discover_words(texts).words), command("words", corpus, "--json")[0]
    plain = seconds(lambda: plain_words(texts))
    print(f"TopWORDS: {ours:.2f} s ({whole:.2f} s as a command); plain Python {plain:.1f} s, {plain / ours:.0f} times")


def themes(data: Path, folder: Path) -> None:
    rows = read_rows(data / "visits/ptm_train.jsonl") + read_rows(data / "visits/ptm_test.jsonl")
    baskets = [[f"symptom:{s}" for s in row["symptoms"]] + [f"herb:{h}" for h in row["herbs"]] for row in rows]
    find_themes(baskets[:500])
    encoder, kept = TransactionEncoder(), [basket for basket in baskets if len(basket) <= 30]
    frame = pd.DataFrame(encoder.fit_transform(kept), columns=encoder.columns_)
    ours, peer = seconds(lambda: find_themes(baskets)), seconds(lambda: fpgrowth(frame, 0.001, max_len=6))
    print(f"Themes on PTM: {ours:.2f} s; mlxtend's FP-growth alone {peer:.2f} s, {peer / ours:.1f} times as long")
    command("build", data / "visits/tcm_lung.jsonl", "--out", folder / "lung")
    print("Themes on TCM-Lung: {:.0f} s, {:.0f} MB".format(*command("themes", folder / "lung")))


def made_up_table(data: Path, path: Path, times: float) -> None:
    """Each visit varies a classical one. A quarter of the clauses are spliced from two, so new words keep coming."""
    chance, visits = random.Random(0), read_rows(data / "visits/classical.jsonl")
    visits = [visit for visit in visits if visit["herbs"] and re.search(r"\w\w", visit["text"])]
    clauses = [re.findall(r"\w{2,}", visit["text"]) for visit in visits]
    tongues = [
        f"舌{body}，苔{coat}" for body in ("红", "淡", "暗红", "淡胖") for coat in ("薄白", "黄腻", "薄黄", "少")
    ]
    pulses = ["弦滑", "细弦", "沉细", "滑数", "细数", "濡", "弦"]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["病历号", "性别", "年龄", "就诊日期", "中医病名", "症状", "舌象", "脉象", "处方"])
        for _ in range(round(VISITS * times)):
            at, text = chance.randrange(len(visits)), ""
            while len(text) < CHARACTERS / VISITS:
                clause, other = chance.choice(clauses[at]), chance.choice(chance.choice(clauses))
                text += (clause[:2] + other[-2:] if chance.random() < 0.25 else clause) + "，"
            herbs = [herb for herb in visits[at]["herbs"] + visits[at - 1]["herbs"] if chance.random() < 0.8]
            writer.writerow([
                f"P{chance.randrange(round(PATIENTS * times * 1.07))}", chance.choice("男女"), chance.randint(5, 90),
                date(1980, 1, 1) + timedelta(chance.randrange(12_800)), visits[at]["section"], text,
                tongues[at % len(tongues)], pulses[at % len(pulses)],
                " ".join(f"{herb}{chance.randint(3, 30)}g" for herb in herbs),
            ])  # fmt: skip


def whole(data: Path, folder: Path, times: float) -> None:
    made_up_table(data, table := folder / "visits.csv", times)
    out = folder / f"archive-{times:g}"
    steps = {
        "build": command("build", table, "--out", out),
        "themes": command("themes", out),
        "report": command("report", out),
    }
    each = "; ".join(f"{name} {taken:.0f} s, {peak:.0f} MB" for name, (taken, peak) in steps.items())
    print(f"{VISITS * times:,.0f} visits: {sum(taken for taken, _ in steps.values()):.0f} s ({each})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=os.environ.get("ACUEDGE_DATA"), help="default: $ACUEDGE_DATA")
    parser.add_argument("--times", type=float, nargs="*", default=[1], help="sizes, as multiples of the paper's")
    parser.add_argument("--no-peers", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in () if arguments.no_peers else (words, themes):
            part(arguments.data, Path(scratch))
        for size in arguments.times:
            whole(arguments.data, Path(scratch), size)

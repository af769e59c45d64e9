"""The archive's words beside jieba's, and its themes against known links, formulas and the classics' points."""

import argparse
import os
import tempfile
from collections import Counter
from itertools import chain
from pathlib import Path

import jieba

from acuedge.text.normalise import normalise
from acuedge_archive import build, discover_words, find_themes
from acuedge_archive.features.prescriptions import prescribed_features
from acuedge_archive.report.labels import label
from acuedge_archive.themes.saved import themes_of
from acuedge_archive.topwords.lattice import SEGMENTS
from acuedge_train.sources import read_rows

Spans = set[tuple[int, int, int]]  # a text's number, and a start and an end in it
NOTES = {
    "Classical clauses": "classics_*", "Web pages": "web_*", "Abstracts": "literature_*", "Formulary": "formulary.*",
    "Case records": "tcmeval_*", "Questions": "cmedqa_*", "Dialogues": "imcs21.*",
}  # fmt: skip


def by_jieba(texts: list[str]) -> Spans:
    return {
        (number, segment.start() + start, segment.start() + end)
        for number, text in enumerate(texts)
        for segment in SEGMENTS.finditer(text)
        for _, start, end in jieba.tokenize(segment[0])
    }


def by_topwords(texts: list[str], terms: list[str]) -> Spans:
    found = discover_words(texts, terms)
    return {(number, *span) for number, text in enumerate(texts) for span in found.spans(text)}


def agreement(data: Path) -> None:
    """The paper's site and term criteria, as shares of each tool's own."""
    texts = [normalise(row["text"]) for row in read_rows(data / "visits/classical.jsonl")]
    natural = {(number, segment.end()) for number, text in enumerate(texts) for segment in SEGMENTS.finditer(text)}
    cuts = {"TopWORDS": by_topwords(texts, []), "jieba": by_jieba(texts)}
    sites = {name: {(number, end) for number, _, end in spans} - natural for name, spans in cuts.items()}
    same_sites, same_terms = (len(set.intersection(*each.values())) for each in (sites, cuts))
    for name, spans in cuts.items():
        terms = Counter(texts[number][start:end] for number, start, end in spans if end - start > 1)
        print(
            f"{name}: {len(terms):,} nontrivial terms, {sum(n > 1 for n in terms.values()):,} frequent; the other "
            f"shares {same_sites / len(sites[name]):.0%} of its sites and {same_terms / len(spans):.0%} of its terms"
        )


def recall(data: Path) -> None:
    """Of the distinct labelled terms of several characters, those that a tool gives as a word. No tool sees a label."""
    for name, pattern in NOTES.items():
        rows = [row for path in sorted((data / "notes").glob(pattern)) for row in read_rows(path)]
        labelled = Counter(normalise(row["text"][s["start"] : s["end"]]) for row in rows for s in row["spans"])
        texts = [normalise(row["text"]) for row in rows]
        found = {"jieba": {texts[n][a:b] for n, a, b in by_jieba(texts)}}
        found["TopWORDS"] = {each.word for each in discover_words(texts).words}
        found["both"] = found["jieba"] | found["TopWORDS"]
        for least in (1, 3):
            wanted = {term for term, count in labelled.items() if len(term) > 1 and count >= least}
            shares = ", ".join(f"{tool} {len(wanted & words) / len(wanted):.0%}" for tool, words in found.items())
            print(f"{name}, {len(wanted):,} terms labelled at least {least} times: {shares}")


def known_links(data: Path) -> None:
    """Against as many of the commonest symptom-herb pairs."""
    rows = read_rows(data / "visits/ptm_train.jsonl") + read_rows(data / "visits/ptm_test.jsonl")
    baskets = [[f"symptom:{s}" for s in row["symptoms"]] + [f"herb:{h}" for h in row["herbs"]] for row in rows]
    links = read_rows(data / "visits/ptm_known_links.jsonl")
    known = {(f"symptom:{link['symptom']}", f"herb:{herb}") for link in links for herb in link["herbs"]}
    judged = {symptom for symptom, _ in known}

    def pairs(items: list[str] | tuple[str, ...]) -> list[tuple[str, str]]:
        return [(s, h) for s in items if s in judged for h in items if h.startswith("herb:")]

    counts = Counter(chain.from_iterable(map(pairs, baskets)))
    ours = list(dict.fromkeys(pair for theme in find_themes(baskets).themes for pair in pairs(theme.items)))
    for name, given in {
        "themes": ours,
        "commonest": [pair for pair, _ in counts.most_common(len(ours))],
        "any": [*counts],
    }.items():
        top = sum(pair in known for pair in given[:100])
        print(
            f"Known links, {name}: {len(known & {*given}) / len(given):.1%} of {len(given):,}; {top} of the first 100"
        )


def formulas(data: Path, folder: Path) -> None:
    """How many sets of three or more herbs lie within one textbook formula."""
    books = [
        {each for herb in row["herbs"] for each in prescribed_features("prescription", normalise(herb), "zh")}
        for row in read_rows(data / "lexicons/textbook_formulas.jsonl")
    ]
    archive = build(data / "visits/classical.jsonl", folder / "classical")
    for name, kinds in {
        "Herb themes and formulas": ["herb"],
        "Cross-category themes and formulas": ["symptom", "tongue", "pulse", "herb"],
    }.items():
        modules = [{i for i in theme.items if i.startswith("herb:")} for theme in themes_of(archive, kinds).themes]
        inside = [any(module <= book for book in books) for module in modules if len(module) >= 3]
        whole = sum(module in books for module in modules if len(module) >= 3)
        print(f"{name}: {sum(inside)} of {len(inside)} lie in one ({sum(inside[:20])} of the top 20); {whole} are one")


def classics(data: Path, folder: Path) -> None:
    archive = build(data / "classics/entries.jsonl", folder / "classics")
    combined = [[each for each in visit.features if each.startswith("point:")] for visit in archive.visits()]
    for found in (find_themes((each for each in combined if len(each) > 1), support=0.008), themes_of(archive)):
        print(f"The classics: {len(found.themes)} themes in {found.baskets:,} entries")
        for theme in found.themes[:12]:
            print(f"  {theme.count:4}  ", " + ".join(label(item, "zh") for item in theme.items))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=os.environ.get("ACUEDGE_DATA"), help="default: $ACUEDGE_DATA")
    given = parser.parse_args().data
    agreement(given)
    recall(given)
    known_links(given)
    with tempfile.TemporaryDirectory() as scratch:
        formulas(given, Path(scratch))
        classics(given, Path(scratch))

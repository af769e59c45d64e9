"""What a port needs beside the models, as JSON. docs/bundles.md describes each file."""

import sys
from dataclasses import asdict
from typing import Any

from acuedge.atlas import Atlas, index
from acuedge.runtime.manifest import Entry
from acuedge.text import advisor, flags
from acuedge.text.encoder import OVERLAP
from acuedge.text.normalise import normalise
from acuedge.text.ranking import FITS, WEIGHTS, Ranking
from acuedge.text.safety import Rule, safety_rules
from acuedge.text.terms import spellings_of, standard_terms
from acuedge_assets import ATLAS
from acuedge_export.portable import portable

_OPEN_SOURCES = {"renders", "own"}


def terms(models: dict[str, Entry]) -> Entry:
    """A model that does not say what it learnt from counts as research-only. Every text model is."""
    learnt = [set(about.get("training", {}).get("sources", ["unknown"])) for about in models.values()]
    if "text" not in models and all(sources <= _OPEN_SOURCES for sources in learnt):
        summary = "The weights learnt only from renders and from any photos of their maker's own."
        return {"commercial_use": True, "licence": "MIT", "summary": summary}
    summary = "The weights learnt from sets that are for research only or state no terms. See acuedge's model card."
    return {"commercial_use": False, "licence": "research-only", "summary": summary}


def data_files(models: dict[str, Entry]) -> dict[str, object]:
    atlas = Atlas()
    if "text" not in models:
        return {"data/atlas.json": _tables(atlas, "ear_points", "cautions", "protocols")}
    tables = ("meridians", "body_points", "ear_points", "cautions", "conditions", "patterns", "protocols", "categories")
    characters = (chr(code) for code in range(sys.maxunicode + 1) if not 0xD800 <= code < 0xE000)
    return {
        "data/normalise.json": {char: plain for char in characters if (plain := normalise(char)) != char},
        "data/safety.json": _safety(models["text"]["vocabulary"]),
        "data/atlas.json": _tables(atlas, *tables),
        "data/terms.json": {row["id"]: _term(row) for row in standard_terms().rows.values()},
        "data/ranking.json": _ranking(atlas, models["text"]["labels"]),
        "data/indications.tsv": (ATLAS / "indications.tsv").read_text(encoding="utf-8").encode(),
    }


def _tables(atlas: Atlas, *names: str) -> Entry:
    return {name: {key: asdict(entry) for key, entry in getattr(atlas, name).items()} for name in names}


def _term(row: dict[str, str]) -> Entry:
    name = {"zh": row["zh"], "en": row["en"]}
    return {"type": row["type"], "name": name, "spellings": spellings_of(row), "condition": row["condition"] or None}


def _safety(vocabulary: list[str]) -> Entry:
    def entry(rule: Rule) -> Entry:
        return {"zh": portable(rule.zh.pattern), "en": portable(rule.en.pattern), "advice": rule.advice}

    rules = safety_rules()
    return {
        "denial": entry(rules.denial),
        "red_flags": {name: entry(rule) for name, rule in rules.red_flags.items()},
        "notices": {name: entry(rule) for name, rule in rules.notices.items()},
        "slips": rules.slips(vocabulary).meant,
        "pregnant": flags.PREGNANT,
        "withholding": advisor.WITHHOLDING,
        "thresholds": {"emergency": flags.EMERGENCY, "complaint": advisor.COMPLAINT, "yes": advisor.YES},
    }


def _ranking(atlas: Atlas, labels: dict[str, list[str]]) -> dict[str, Any]:
    ranking, books = Ranking(atlas, labels), index.PointIndex.shipped()
    ids = [point.id for point in ranking.points]
    return {
        "weights": asdict(WEIGHTS) | {"fits": FITS, "worth_listing": advisor.WORTH_LISTING},
        "top": advisor.DEFAULT_TOP,
        "overlap": OVERLAP,
        "usual": {
            condition: {ids[column]: round(row.item(column), 4) for column in row.nonzero()[0]}
            for condition, row in zip(labels["conditions"], ranking.usual, strict=True)
        },
        "condition_names": sorted(ranking.names),
        "index": {"points": books.points, "stem": index.STEM, "fillers": sorted(index.FILLERS), "grams": books.table()},
    }

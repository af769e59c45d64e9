"""The report as one HTML page. It holds counts and unnamed dots, and no visit's text, date or patient."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, StrictUndefined

from acuedge.batches import progress
from acuedge.words import words
from acuedge_archive.archive import Archive
from acuedge_archive.kinds import KINDS, TREATMENTS, kind_of
from acuedge_archive.report.correlation import heat_map
from acuedge_archive.report.embedding import embed, map_of_visits
from acuedge_archive.report.enrichment import Enrichment
from acuedge_archive.report.labels import label
from acuedge_archive.report.selection import Selection
from acuedge_archive.themes.mining import Themes
from acuedge_archive.themes.saved import limits_of, saved_themes, themes_of

SIGNATURE = b'<meta name="generator" content="acuedge archive report">'
_COLOURED_BY = ("category", "tcm_disease", "disease", "pathogenesis", "symptom", "point", "herb")
_GROUPS = 9
Part = dict[str, Any]


def report_page(archive: Archive, language: str | None = None) -> str:
    """With the themes that `archive themes` last found, or else the usual ones."""
    language = language or archive.language
    say, selection = words(language, "archive"), Selection.of(archive)
    parts: dict[str, Callable[[], Any]] = {
        "themes": lambda: _themes(saved_themes(archive) or themes_of(archive), selection, language),
        "correlation": lambda: _correlation(selection, say),
        "enrichment": lambda: _enrichment(selection),
        "embedding": lambda: _embedding(selection, say),
        "map": lambda: _map(selection, say),
    }
    data = {name: part() for name, part in progress(parts.items(), "Writing the report")}
    features = zip(selection.features, selection.counts.tolist(), strict=True)
    data |= {"say": say, "features": [[kind_of(each), label(each, language), count] for each, count in features]}
    data["kinds"] = [[kind, round(selection.recorded[:, KINDS.index(kind)].mean(), 3)] for kind in _present(selection)]
    figures = archive.manifest | {"visits": selection.table.shape[0], "features": selection.frequent}
    summary = say["summary"].format_map(figures)
    if selection.frequent > len(selection.features):
        summary += " " + say["commonest-only"].format(count=len(selection.features))
    template, script, style = (
        (Path(__file__).parent / f"page.{end}").read_text("utf-8") for end in ("html", "js", "css")
    )
    environment = Environment(autoescape=True, undefined=StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":"), "allow_nan": False}
    return environment.from_string(template).render(
        say=say, language=language, summary=summary, data=data, script=script, style=style,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )  # fmt: skip


def _present(selection: Selection) -> list[str]:
    return [KINDS[kind] for kind in np.unique(selection.kinds)]


def _correlation(selection: Selection, say: dict[str, str]) -> Part:
    found = heat_map(selection)
    return {
        "about": say["correlation-about"].format(strong=found.strong, shown=len(found.columns)),
        "columns": found.columns.tolist(),
        "phi": found.phi.round(2).tolist(),
        "together": found.together.tolist(),
    }


def _enrichment(selection: Selection) -> list[list[list[float]]]:
    enrichment = Enrichment(selection)
    return [
        [
            [each.column, each.both, each.chosen, *(float(f"{x:.3g}") for x in (each.rest, each.odds_ratio, each.q))]
            for each in enrichment.of(column)
        ]
        for column in range(len(selection.features))
    ]


def _embedding(selection: Selection, say: dict[str, str]) -> Part:
    found = embed(selection)
    about = say["embedding-about"].format(dimensions=found.vectors.shape[1], pairs=len(found.pairs))
    return {"about": about, "neighbours": found.neighbours, "pairs": found.pairs, "places": found.places}


def _map(selection: Selection, say: dict[str, str]) -> Part:
    """A visit in several of the commonest groups takes the colour of the rarest."""
    present = [KINDS.index(kind) for kind in _COLOURED_BY if kind in _present(selection)]
    covered = [kind for kind in present if (selection.table @ (selection.kinds == kind) > 0).mean() >= 0.3]
    kind = next(iter(covered + present), None)
    rows, places = map_of_visits(selection, kind)
    groups = np.flatnonzero(selection.kinds == kind)[:_GROUPS]
    colours = (selection.table[rows][:, groups].toarray() * np.arange(1, len(groups) + 1)).max(axis=1, initial=0)
    name = say["other" if kind is None else KINDS[kind]]
    about = say["map-about"].format(shown=len(rows), visits=selection.table.shape[0], kind=name)
    return {"about": about, "groups": groups.tolist(), "dots": np.column_stack([places, colours]).tolist()}


def _themes(found: Themes, selection: Selection, language: str) -> Part:
    """Groups stand in the order of their best themes. An item that the page may not name takes its theme with it."""
    columns = {feature: column for column, feature in enumerate(selection.features)}
    groups = defaultdict(list)
    for theme in found.themes:
        if all(item in columns for item in theme.items):
            findings = tuple(columns[item] for item in theme.items if kind_of(item) not in TREATMENTS)
            treatments = [columns[item] for item in theme.items if kind_of(item) in TREATMENTS]
            groups[findings].append([treatments, theme.count, round(theme.score, 1), theme.lift])
    return {"limits": limits_of(found, language), "groups": list(groups.items())}

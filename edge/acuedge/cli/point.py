"""Look a point up by code, characters or pinyin, or list the points of a meridian, region or category."""

import argparse
from collections.abc import Iterator
from typing import Any

from acuedge.atlas import Atlas, Meridian, Point
from acuedge.cli.options import add_audience_option
from acuedge.cli.output import print_json, print_paragraphs
from acuedge.errors import InputError
from acuedge.text.normalise import language_of
from acuedge.words import words

_IN_FULL = 3  # matches; more are listed a line each
_INDICATIONS = 12  # in text; JSON has them all


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="*", metavar="QUERY", help="such as LI4, SJ 5, 合谷 or hegu")
    parser.add_argument("--meridian", metavar="NAME", help="such as LU, lung or 肺经")
    parser.add_argument("--region", metavar="NAME", help="such as hand, back, ear or 腹部")
    parser.add_argument("--category", metavar="NAME", help="such as yuan-source or 原穴")
    parser.add_argument("--language", choices=("zh", "en"), help="default: that of the query")
    add_audience_option(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> int:
    atlas, query = Atlas(), " ".join(args.query).strip()
    filters = {name: value for name in ("meridian", "region", "category") if (value := getattr(args, name)) is not None}
    if not query and not filters:
        raise InputError("give a point's code or name, or --meridian, --region or --category")
    language = args.language or language_of(query or "".join(filters.values()))
    points = atlas.browse(**filters)
    if query:
        allowed = {point.id for point in points}
        points = [point for point in atlas.search(query) if point.id in allowed]
    meridian = atlas.meridian(args.meridian) if args.meridian else None
    if args.json:
        matches = [_match(atlas, point, args.audience, language) for point in points]
        print_json({"query": query, **({"meridian": meridian} if meridian else {}), "matches": matches})
        return 0
    found = atlas.find(query)
    exact = [point for point in points if point in found] or points
    in_full = exact if len(exact) <= _IN_FULL else []
    say = words(language)
    print_paragraphs(
        [
            *(_meridian(meridian, language) if meridian else []),
            *(line for point in in_full for line in _in_full(_match(atlas, point, args.audience, language), say)),
            *[("heading", say["similar" if in_full else "matches"])] * (len(points) > len(in_full)),
            *(("item", _line(atlas, point, args.audience, language)) for point in points if point not in in_full),
            ("note", say["disclaimer"] if points else say["no-point"]),
        ]
    )
    return 0


def _match(atlas: Atlas, point: Point, audience: str, language: str) -> dict[str, Any]:
    """A patient is told neither where a point that is not for pressing lies, nor what it is for."""
    withheld = audience == "patient" and "no-pressing" in point.cautions
    listed = [] if withheld else atlas.indications(point.id, language)
    books = {each.term[language]: each.books for each in reversed(atlas.books.listed_for(point.id))}
    return {
        "id": point.id,
        "name": point.name[language],
        "names": {**point.name, "pinyin": point.pinyin},
        "aliases": point.aliases,
        "meridian": point.meridian,
        "region": "ear" if point.id in atlas.ear_points else point.region,
        "categories": [each.name[language] for each in atlas.categories.values() if point.id in each.points],
        "location": None if withheld else point.location[language],
        "cautions": atlas.cautions_for(point, audience, language),
        "indications": [
            {"indication": term, "source": source, "books": books.get(term, ())} for term, source in listed
        ],
    }


def _line(atlas: Atlas, point: Point, audience: str, language: str) -> str:
    names = dict.fromkeys([point.name["zh"], point.pinyin, point.name[language]])
    return "  ".join(
        [f"{point.id:<7}", *names, *(f"! {each}" for each in atlas.cautions_for(point, audience, language))]
    )


def _in_full(match: dict[str, Any], say: dict[str, str]) -> Iterator[tuple[str, str]]:
    yield (
        "heading",
        "  ".join(dict.fromkeys([match["id"], match["names"]["zh"], match["names"]["pinyin"], match["name"]])),
    )
    if match["location"]:
        yield "item", match["location"]
    yield from (("item", f"! {caution}") for caution in match["cautions"])
    listed = [each["indication"] for each in match["indications"]]
    for label, items in (
        ("also-called", match["aliases"]),
        ("categories", match["categories"]),
        ("listed-for", listed),
    ):
        if items:
            yield "item", f"{say[label]}: {'; '.join(list(dict.fromkeys(items))[:_INDICATIONS])}"


def _meridian(meridian: Meridian, language: str) -> Iterator[tuple[str, str]]:
    yield "heading", f"{meridian.code}  {meridian.name[language]}"
    yield "item", meridian.pathway[language]
    yield (
        "item",
        f"{words(language)['disorders']} ({meridian.source}): {'; '.join(d[language] for d in meridian.disorders)}",
    )

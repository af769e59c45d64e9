"""The atlas, and looking things up in it."""

import re
from collections.abc import Iterable
from functools import cached_property

from acuedge.atlas.entries import Caution, Condition, Meridian, Pattern, Point, PointList
from acuedge.atlas.indications import PRESCRIPTIONS, Indications
from acuedge.atlas.names import Entry, Names, key_of
from acuedge.atlas.rows import read_conditions, read_meridians, read_patterns, read_point_lists, read_points, words_in
from acuedge.errors import InputError
from acuedge.tables import read_table
from acuedge_assets import ATLAS


class Atlas:
    """Each table is read on first use, and maps ids to entries in the atlas's order."""

    @cached_property
    def meridians(self) -> dict[str, Meridian]:
        return read_meridians()

    @cached_property
    def body_points(self) -> dict[str, Point]:
        return read_points("body_points.tsv")

    @cached_property
    def ear_points(self) -> dict[str, Point]:
        return read_points("ear_points.tsv")

    @cached_property
    def points(self) -> dict[str, Point]:
        return self.body_points | self.ear_points

    @cached_property
    def cautions(self) -> dict[str, Caution]:
        rows = read_table(ATLAS / "cautions.tsv")
        return {row["id"]: Caution(row["id"], tuple(row["audience"].split()), words_in(row)) for row in rows}

    @cached_property
    def conditions(self) -> dict[str, Condition]:
        return read_conditions()

    @cached_property
    def patterns(self) -> dict[str, Pattern]:
        return read_patterns()

    @cached_property
    def books(self) -> Indications:
        return Indications()

    @cached_property
    def protocols(self) -> dict[str, PointList]:
        return read_point_lists("protocols.tsv")

    @cached_property
    def categories(self) -> dict[str, PointList]:
        return read_point_lists("categories.tsv")

    def cautions_for(self, point: Point, audience: str, language: str) -> tuple[str, ...]:
        cautions = map(self.cautions.__getitem__, point.cautions)
        return tuple(caution.text[language] for caution in cautions if audience in caution.audiences)

    def indications(self, point: str, language: str) -> list[tuple[str, str]]:
        """Terms with their sources: a body point's from the books, best attested first; an ear point's conditions."""
        if point in self.ear_points:
            return [(c.name[language], PRESCRIPTIONS[language]) for c in self.conditions.values() if point in c.ear]
        return [(each.term[language], each.books[0]) for each in self.books.listed_for(point)]

    def find(self, query: str) -> list[Point]:
        """Every point with this id, code, name, pinyin or alias, in any spelling. Body points come first."""
        key = key_of(query)
        code = re.fullmatch(r"([a-z]+)(\d+)", key)
        keys = [each.code.lower() + code[2] for each in self._meridian_names.exactly(code[1])] if code else []
        return _distinct(point for names in self._point_names for each in (*keys, key) for point in names.exactly(each))

    def search(self, query: str) -> list[Point]:
        """What `find` gives, then the points whose names hold the query. A code matches only whole."""
        key = key_of(query)
        partial = key and not re.search(r"\d", key) and (len(key) > 2 or not key.isascii())
        return _distinct([*self.find(query), *(p for names in self._point_names if partial for p in names.partly(key))])

    def meridian(self, name: str) -> Meridian:
        return _one("meridian", name, self._meridian_names, (code for code in self.meridians if code != "NM"))

    def protocol(self, name: str) -> PointList:
        return _one("protocol", name, _list_names(self.protocols), self.protocols)

    def browse(
        self, *, meridian: str | None = None, region: str | None = None, category: str | None = None
    ) -> list[Point]:
        """The points that meet every filter given, in the atlas's order."""
        points = list(self.points.values())
        if meridian is not None:
            code = self.meridian(meridian).code
            points = [point for point in points if point.meridian == code]
        if region is not None:
            rows = read_table(ATLAS / "regions.tsv")
            names = Names((row, (row["id"], row["zh"], row["zh"].removesuffix("部"))) for row in rows)
            holds = _one("region", region, names, (row["id"] for row in rows))["holds"].split()
            points = [point for point in points if point.region in holds]
        if category is not None:
            members = _one("category", category, _list_names(self.categories), self.categories).points
            points = [point for point in points if point.id in members]
        return points

    @cached_property
    def _point_names(self) -> tuple[Names[Point], Names[Point]]:
        """Today's names, then the other ones: an old name of one point may be the name of another."""
        points = self.points.values()
        return (
            Names((p, (p.id, p.id.split(":")[-1], p.pinyin, *p.name.values())) for p in points),
            Names((p, p.aliases) for p in points),
        )

    @cached_property
    def _meridian_names(self) -> Names[Meridian]:
        return Names((m, (m.code, *m.name.values(), *m.aliases)) for m in self.meridians.values() if m.code != "NM")


def _one(kind: str, name: str, names: Names[Entry], known: Iterable[str]) -> Entry:
    if not (found := names.exactly(key_of(name))):
        raise InputError(f"{name!r} is no {kind}; expected one of {', '.join(known)}")
    return found[0]


def _distinct(points: Iterable[Point]) -> list[Point]:
    return list({point.id: point for point in points}.values())


def _list_names(lists: dict[str, PointList]) -> Names[PointList]:
    return Names((each, (each.id, *each.name.values())) for each in lists.values())

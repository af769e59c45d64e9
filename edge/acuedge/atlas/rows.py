"""From the rows of the atlas's tables to its entries."""

from collections import defaultdict

from acuedge.atlas.entries import Condition, Meridian, Pattern, Point, PointList, Words
from acuedge.tables import read_table
from acuedge_assets import ATLAS


def words_in(row: dict[str, str], prefix: str = "") -> Words:
    return {language: row[prefix + language] for language in ("zh", "en")}


def read_points(table: str) -> dict[str, Point]:
    return {
        row["id"]: Point(
            id=row["id"],
            name={"zh": row["zh"], "en": row.get("en", row["pinyin"])},
            pinyin=row["pinyin"],
            aliases=tuple(row["aliases"].split()),
            region=row["region"],
            location=words_in(row, "location_"),
            cautions=tuple(row["cautions"].split()),
        )
        for row in read_table(ATLAS / table)
    }


def read_meridians() -> dict[str, Meridian]:
    meridians = {}
    for row in read_table(ATLAS / "meridians.tsv"):
        terms = zip(row["disorders_zh"].split(";"), row["disorders_en"].split(";"), strict=True)
        meridians[row["code"]] = Meridian(
            code=row["code"],
            name=words_in(row),
            course=words_in(row, "course_"),
            pathway=words_in(row, "pathway_"),
            disorders=tuple({"zh": zh, "en": en} for zh, en in terms if zh),
            source=row["source"],
            aliases=tuple(row["aliases"].split()),
        )
    return meridians


def read_point_lists(table: str) -> dict[str, PointList]:
    rows = read_table(ATLAS / table)
    return {row["id"]: PointList(row["id"], words_in(row), tuple(row["points"].split())) for row in rows}


def read_conditions() -> dict[str, Condition]:
    usual: dict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
    for row in read_table(ATLAS / "prescriptions.tsv"):
        usual[row["condition"]][row["pattern"]] = tuple(row["points"].split())
    conditions = {}
    for row in read_table(ATLAS / "conditions.tsv"):
        main, more, ear, ear_more = (tuple(row[column].split()) for column in ("main", "more", "ear", "ear_more"))
        conditions[row["id"]] = Condition(
            row["id"], words_in(row), row["meridian"], main, more, ear, row["care"], ear_more, usual[row["id"]]
        )
    return conditions


def read_patterns() -> dict[str, Pattern]:
    columns = ("organs", "principles", "points", "ear")
    return {
        row["id"]: Pattern(row["id"], words_in(row), *(tuple(row[column].split()) for column in columns))
        for row in read_table(ATLAS / "patterns.tsv")
    }

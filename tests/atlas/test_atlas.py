import json
from collections import Counter

import pytest

from acuedge import Atlas
from acuedge.text.safety import safety_rules

ATLAS = Atlas()


def test_each_meridian_has_all_its_points():
    counts = Counter(name.rstrip("0123456789") for name in ATLAS.body_points if not name.startswith("EX"))
    assert list(counts) == list(ATLAS.meridians)[:14]
    assert list(counts.values()) == [11, 20, 45, 21, 9, 19, 67, 27, 9, 23, 44, 14, 24, 28]


def test_the_ear_has_the_93_points_of_the_standard():
    assert sum(name.startswith("ear:") for name in ATLAS.ear_points) == 93


def test_the_tables_name_only_what_exists():
    rules = safety_rules()
    for condition in ATLAS.conditions.values():
        assert {*condition.main, *condition.more} <= ATLAS.body_points.keys()
        assert set(condition.ear) <= ATLAS.ear_points.keys()
        assert condition.care in {"self", *rules.red_flags, *rules.notices}
    assert {caution for point in ATLAS.points.values() for caution in point.cautions} == ATLAS.cautions.keys()


def test_every_point_of_the_belly_and_lower_back_is_avoided_in_pregnancy():
    trunk = [point for point in ATLAS.points.values() if point.region in ("abdomen", "lower-back", "sacrum")]
    assert len(trunk) > 70
    assert all("pregnancy" in point.cautions for point in trunk)


@pytest.mark.parametrize(
    "query, ids",
    [
        ("Hégǔ", ["LI4"]),
        ("ＳＴ－３６", ["ST36"]),
        ("li 04", ["LI4"]),
        ("ST10", ["ST10"]),
        ("太衝", ["LR3"]),
        ("後谿", ["SI3"]),
        ("腎腧", ["BL23"]),
        ("次髎", ["BL32"]),
        ("郄门", ["PC4"]),
        ("瘈脉", ["TE18"]),
        ("神门", ["HT7", "ear:TF4"]),
        ("hx6,7i", ["ear:HX6,7i"]),
        ("LI21", []),
        *((f"{code} 3", ["LR3"]) for code in ("LIV", "lv")),
        *((f"{code}-5", ["TE5"]) for code in ("SJ", "TB", "tw", "TH")),
        *((f"{code}03", ["KI3"]) for code in ("K", "KD", "Kid")),
        *((f"{code}.6", ["PC6"]) for code in ("P", "PE", "HC")),
        ("Ren 4", ["CV4"]),
        ("RN4", ["CV4"]),
        ("du20", ["GV20"]),
        ("DM20", ["GV20"]),
        ("UB40", ["BL40"]),
        ("B40", ["BL40"]),
        ("H7", ["HT7"]),
        ("HE7", ["HT7"]),
        ("GV29", ["EX-HN3"]),
        ("DU 29", ["EX-HN3"]),
        ("P1", ["PC1", "ear:P1"]),
        ("zhongzhu", ["KI15", "TE3"]),
        ("人中", ["GV26"]),
        ("肾输", ["BL23"]),
        ("脑点", ["ear:AT2,3,4i"]),
    ],
)
def test_a_point_is_found_by_its_code_or_name(query, ids):
    assert [point.id for point in ATLAS.find(query)] == ids


def test_protocols_keep_their_order():
    atlas = Atlas()
    names = {id: [atlas.ear_points[point].name["en"] for point in each.points] for id, each in atlas.protocols.items()}
    assert names == {
        "nada": ["Sympathetic", "Shenmen", "Kidney", "Liver", "Lung"],
        "battlefield": ["Cingulate Gyrus", "Thalamus", "Omega 2", "Point Zero", "Shenmen"],
        "smoking-cessation": ["Shenmen", "Lung", "Mouth"],
    }


def test_search_puts_exact_matches_first_and_takes_codes_only_whole():
    assert [point.id for point in ATLAS.search("erjian")][:2] == ["LI2", "ear:HX6,7i"]
    assert {"ear:HX6", "ear:HX7"} < {point.id for point in ATLAS.search("erjian")}
    assert [point.id for point in ATLAS.search("LI1")] == ["LI1"]


def test_points_are_browsed_by_meridian_region_and_category():
    assert [point.id for point in ATLAS.browse(meridian="肺经")] == [f"LU{number}" for number in range(1, 12)]
    assert [point.id for point in ATLAS.browse(meridian="large intestine", category="原穴")] == ["LI4"]
    assert [point.id for point in ATLAS.browse(region="ear")] == list(ATLAS.ear_points)
    assert {"BL13", "BL23", "BL32"} < {point.id for point in ATLAS.browse(region="back")} < ATLAS.body_points.keys()


def test_no_name_of_a_point_is_a_complaint():
    """`ask` gives no points for the bare name of one."""
    terms = {term for point in ATLAS.body_points for term, _ in ATLAS.indications(point, "zh")}
    terms |= {name for condition in ATLAS.conditions.values() for name in condition.name.values()}
    assert [term for term in terms if any(point.id in ATLAS.body_points for point in ATLAS.find(term))] == []


@pytest.mark.parametrize(
    "category, column", [("yuan-source", "is_yuan"), ("front-mu", "is_mu"), ("lower-he-sea", "is_lower_he")]
)
def test_categories_agree_with_an_independent_table(data, category, column):
    rows = map(json.loads, (data / "acupoints" / "index.jsonl").read_text(encoding="utf-8").splitlines())
    assert {row["code"] for row in rows if row[column]} == set(ATLAS.categories[category].points)

import json
import os
import shutil

import numpy as np
import pytest
from scipy import stats
from selenium import webdriver

from acuedge_archive import build, report_page
from acuedge_archive.report.correlation import phi
from acuedge_archive.report.embedding import embed, map_of_visits
from acuedge_archive.report.enrichment import Enrichment, corrected
from acuedge_archive.report.selection import Selection

MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def archive(rows, write, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    diagnoses = ["诊断", "罕见病甲", *[MARKUP] * 20, *[""] * 279]
    return build(
        write(folder / "t.csv", [[*row, each] for row, each in zip(rows, diagnoses, strict=True)]), folder / "out"
    )


@pytest.fixture(scope="module")
def selection(archive):
    return Selection.of(archive)


def test_correlation_is_pearsons(selection):
    columns = np.arange(len(selection.features))
    assert phi(selection, columns, columns) == pytest.approx(np.corrcoef(selection.table.toarray().T))


def test_enrichment_is_fishers_test_with_its_correction(selection):
    dense, chosen = selection.table.toarray().astype(bool), selection.features.index("herb:陈皮")
    tables = {}
    for column in set(np.flatnonzero(dense[dense[:, chosen]].any(axis=0))) - {chosen}:
        x, y = dense[selection.recorded[:, selection.kinds[column]]][:, [chosen, column]].T
        tables[column] = [[(x & y).sum(), (x & ~y).sum()], [(~x & y).sum(), (~x & ~y).sum()]]
    p = [stats.fisher_exact(table).pvalue for table in tables.values()]
    q = dict(zip(tables, stats.false_discovery_control(p + [1] * (dense.shape[1] - 1 - len(p))), strict=False))
    found = Enrichment(selection).of(chosen)
    assert len(found) > 20 and [each.q for each in found] == pytest.approx([q[each.column] for each in found])
    whole = [each for each in found if np.all(tables[each.column])]
    assert [each.odds_ratio for each in whole] == pytest.approx(
        [stats.fisher_exact(tables[e.column])[0] for e in whole]
    )
    cough = Enrichment(selection).of(selection.features.index("symptom:咳嗽"))
    assert next(each for each in cough if selection.features[each.column] == "herb:杏仁").q < 1e-30


def test_the_correction_is_benjamini_and_hochbergs():
    assert corrected(np.array([0.04, 0.001, 0.03]), 4) == pytest.approx([0.16 / 3, 0.004, 0.16 / 3])


def test_like_features_and_like_visits_lie_together(selection):
    dense = selection.table.toarray()
    cough = selection.features.index("symptom:咳嗽")
    assert [(dense[:, cough] == dense[:, near]).all() for near in embed(selection).neighbours[cough]] == [True] * 5
    rows, places = map_of_visits(selection, None)
    nearest = np.linalg.norm(places[:, None] - places, axis=2).argsort(axis=1)[:, 1]
    assert (rows % 3 == rows[nearest] % 3).all()


def test_themes_as_json_and_point_combinations(run, archive):
    found = [
        json.loads(line)
        for line in run("archive", "themes", archive.folder, "--kinds", "point", "--json")[1].splitlines()
    ]
    assert [(set(each["items"]), each["count"]) for each in found] == [({"point:HT7", "point:SP6"}, 50)]
    output = run("archive", "themes", archive.folder, "--kinds", "symptom", "herb", "--json")[1]
    assert any({"symptom:咳嗽", "herb:杏仁"} <= set(json.loads(line)["items"]) for line in output.splitlines())


def test_a_report_replaces_only_a_report(run, archive):
    status, _, errors = run("archive", "report", archive.folder, "--out", archive.folder / "map.csv")
    assert status == 1 and "not an earlier report" in errors[0]


@pytest.fixture(scope="module")
def browser():
    if not (driver := shutil.which("chromedriver")):
        pytest.skip("install Chromium and its driver")
    options = webdriver.ChromeOptions()
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    for argument in (
        "--headless",
        *as_root,
        "--disable-background-networking",
        "--disable-dev-shm-usage",
        "--host-resolver-rules=MAP * ~NOTFOUND",
    ):
        options.add_argument(argument)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


def test_the_page_works_offline_and_names_nobody(run, archive, browser):
    run("archive", "themes", archive.folder, "--kinds", "symptom", "herb")
    assert run("archive", "report", archive.folder, "--language", "en")[0] == 0
    page = (path := archive.folder / "report.html").read_text(encoding="utf-8")
    assert not [each for each in ("欧阳", "mr7", "MR7", "2020-", "罕见病甲") if each in page]
    browser.get(path.as_uri())

    def find(selector):
        return browser.find_elements("css selector", selector)

    assert len(find("#correlation rect")) > 100 and find("#embedding circle") and find("#map canvas")
    assert MARKUP in find("#overview")[0].text and not find("img")
    find("#themes input")[0].send_keys("杏仁")
    assert "咳嗽" in (themes := find("#themes table")[0].text) and "失眠" not in themes
    find("#enrichment input")[0].send_keys("失眠")
    row = next(row.text for row in find("#enrichment tr") if "酸枣仁" in row.text)
    assert "50/50" in row and "<0.001" in row
    find("#map button")[0].click()
    assert find("#map button[aria-pressed=true]")
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0


@pytest.mark.parametrize("rows", [[["甘草"]], [["甘草"]] * 2, [["甘草 杏仁"]] * 12, [["甘草 杏仁"], ["大枣 杏仁"]] * 3])
def test_a_tiny_archive_gets_a_page_too(rows, write, browser, tmp_path):
    page = report_page(build(write(tmp_path / "t.csv", [["处方"], *rows]), tmp_path / "out"))
    (path := tmp_path / "report.html").write_text(page, encoding="utf-8")
    browser.get(path.as_uri())
    assert browser.get_log("browser") == [] and "记录太少" in browser.find_element("tag name", "main").text

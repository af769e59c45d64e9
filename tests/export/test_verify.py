import json
import shutil

import numpy as np
import pytest

from acuedge.checks.ear import judge_detections, judge_sightings
from acuedge.checks.text import judge_readings
from acuedge.runtime.manifest import checksum, digest
from acuedge_assets import CHECKPOINTS, MODELS, OPEN_MODELS


@pytest.fixture
def bundle(tmp_path):
    return shutil.copytree(MODELS / "ear", tmp_path / "ear")


def rewrite(bundle, change):
    manifest = json.loads((bundle / "manifest.json").read_bytes())
    change(manifest)
    (bundle / "manifest.json").write_text(json.dumps(manifest | {"checksum": checksum(manifest)}))


def test_the_shipped_bundles_pass(run):
    status, output, _ = run("verify", MODELS, "open", "--json")
    rows = [json.loads(line) for line in output.splitlines()]
    assert status == 0 and len(rows) == 10
    assert rows[2]["change_from_float"]["drift of the points"] <= 0.003 and rows[4]["accuracy"]["findings F1"] > 0.7


@pytest.mark.parametrize(
    "name", ["detector.onnx", "data/atlas.json", "reference/left.jpg", "reference/landmarks.cases.json"]
)
def test_any_damaged_file_is_named(run, bundle, name):
    (bundle / name).write_bytes((bundle / name).read_bytes()[:-1])
    status, _, (error,) = run("verify", bundle)
    assert status == 1 and name in error and "checksum" in error


@pytest.mark.parametrize(
    "other, cause", [(OPEN_MODELS / "ear/landmarks.tflite", "drift"), (MODELS / "ear/detector.tflite", "does not run")]
)
def test_another_model_fails_even_with_its_own_checksum(run, bundle, other, cause):
    shutil.copy(other, bundle / "landmarks.tflite")
    rewrite(bundle, lambda m: m["models"]["landmarks"]["files"]["tflite"].update(sha256=digest(other)))
    status, output, (error,) = run("verify", bundle)
    assert status == 1 and cause in error and output.count("passes") == 3


def test_a_bundle_from_before_stored_cases_is_judged_against_its_checkpoints(run, bundle):
    rewrite(bundle, lambda manifest: [about.pop("cases") for about in manifest["models"].values()])
    status, _, (error,) = run("verify", bundle)
    assert status == 1 and "--checkpoints" in error
    assert run("verify", bundle, "--checkpoints", CHECKPOINTS)[0] == 0


def failing(report):
    return [change.measure for change in report.changes if not change.passes]


def test_the_ear_gates():
    def sightings(shift, presence):
        return {"points": [[[0.5 + shift, 0.5]]], "presence": [1, presence], "length": [0.5]}

    exact = sightings(0, 0.1)
    assert failing(judge_sightings(exact, exact, sightings(0.0014, 0.4))) == []
    assert failing(judge_sightings(exact, exact, sightings(0.0016, 0.1))) == ["drift of the points"]
    assert failing(judge_sightings(exact, exact, sightings(np.nan, 0.1))) == ["drift of the points"]
    assert failing(judge_sightings(exact, exact, sightings(0, 0.6))) == ["presence decisions changed"]
    found = {"score": [0.9] * 20, "right": [1] * 20, "ear": [True] * 20}
    assert failing(judge_detections(found, found, found | {"score": [0.4] + [0.9] * 19})) == [
        "presence decisions changed"
    ]
    assert failing(judge_detections(found, found, found | {"right": [0] + [1] * 19})) == ["sides changed"]


def test_the_text_gates():
    def readings(wrong, missed):
        findings = [[]] * missed + [[(0, 2, "symptom")]] * (100 - missed)
        return {"meridian": ["LU"] * wrong + ["ST"] * (100 - wrong), "findings": findings, "emergency": [False] * 100}

    exact = readings(0, 0)
    assert failing(judge_readings(exact, exact, readings(2, 1))) == []
    assert failing(judge_readings(exact, exact, readings(3, 0))) == ["top meridians changed"]
    assert failing(judge_readings(exact, exact, readings(0, 3))) == ["change of findings F1"]

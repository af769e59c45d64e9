import json
import shutil
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from acuedge import Advisor, BundleError, EarLocator, InputError
from acuedge.runtime.bundle import load_model
from acuedge.text.encoder import padded
from acuedge_assets import MODELS


@pytest.fixture
def bundle(tmp_path):
    return shutil.copytree(MODELS / "ear", tmp_path / "ear")


def test_a_bundle_loads_from_any_folder(bundle, sample):
    assert EarLocator(models=bundle.parent).locate(sample)


def test_a_bundle_without_zones_or_faults_still_gives_its_points(bundle, sample, miss, monkeypatch):
    """As acuedge 0.1 exported them."""
    manifest = json.loads((bundle / "manifest.json").read_text())
    about, manifest = manifest["models"]["landmarks"], {key: manifest[key] for key in ("format_version", "models")}
    for each in (about["outputs"], *about["points"]):
        each.pop("corners", None)
    (bundle / "manifest.json").write_text(json.dumps(manifest))
    locator = EarLocator(models=bundle.parent)
    run, newer = locator.landmarker._runner.run, ("corners", "covered", "slant")
    older = SimpleNamespace(run=lambda inputs: {name: y for name, y in run(inputs).items() if name not in newer})
    monkeypatch.setattr(locator.landmarker, "_runner", older)
    (ear,) = locator.locate(sample)
    assert miss(ear) < 0.04 and not ear.warnings and ear.points["ear:CO14"].area is None


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("landmarks.tflite", "junk", "checksum"),
        ("data/atlas.json", "{}", "checksum"),
        ("manifest.json", "{", "damaged"),
        ("manifest.json", "[]", "damaged"),
        ("manifest.json", json.dumps({"format_version": 99}), "newer"),
    ],
)
def test_a_bad_bundle_is_refused_with_its_cause(bundle, name, content, cause):
    (bundle / name).write_text(content)
    with pytest.raises(BundleError, match=cause):
        EarLocator(models=bundle.parent)


def test_a_missing_bundle_or_runtime_is_named(tmp_path):
    with pytest.raises(BundleError, match=r"manifest\.json: No such file"):
        EarLocator(models=tmp_path)
    with pytest.raises(InputError, match="tflite or onnx"):
        EarLocator(runtime="other")


@pytest.mark.parametrize("runtime", ["tflite", "onnx"])
def test_padding_changes_no_answer(runtime):
    model = load_model("text", "text", runtime, 1, None)
    ids = [model.about["vocabulary"].index(char) for char in "咳嗽"]
    answers = [model.runner.run({"ids": padded(ids, [length])})["meridians"] for length in model.about["lengths"]]
    assert np.ptp(answers, axis=0).max() < 0.03


@pytest.mark.parametrize(
    "change",
    [
        lambda models: models["landmarks"]["points"].reverse(),
        lambda models: models["landmarks"].update(files=models["detector"]["files"]),
    ],
)
def test_a_manifest_that_no_longer_matches_its_models_is_refused(bundle, change):
    manifest = json.loads((bundle / "manifest.json").read_text())
    change(manifest["models"])
    (bundle / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(BundleError, match="may not match"):
        EarLocator(models=bundle.parent)


def test_a_manifest_saved_by_a_windows_editor_still_loads(bundle):
    manifest = json.loads((bundle / "manifest.json").read_text())
    (bundle / "manifest.json").write_text(json.dumps(manifest, indent=4), "utf-8-sig", newline="\r\n")
    assert EarLocator(models=bundle.parent)


def test_a_manifest_cannot_name_a_file_outside_its_bundle(bundle):
    manifest = json.loads((bundle / "manifest.json").read_text())
    del manifest["checksum"]
    manifest["models"]["detector"]["files"]["tflite"]["name"] = "../ear/detector.tflite"
    (bundle / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(BundleError, match="outside"):
        EarLocator(models=bundle.parent)


def test_a_bundle_in_the_others_folder_is_named(bundle):
    bundle.rename(bundle.with_name("text"))
    with pytest.raises(BundleError, match="holds the ear bundle"):
        Advisor(models=bundle.parent)


def test_a_missing_precision_is_named():
    with pytest.raises(BundleError, match="no float32 tflite file"):
        EarLocator(precision="float32")


@pytest.mark.skipif(sys.platform == "darwin", reason="Core ML runs here")
def test_core_ml_says_where_it_runs():
    with pytest.raises(InputError, match="needs macOS"):
        EarLocator(runtime="coreml")

import json
import pickle
import shutil
import sys
from dataclasses import replace

import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter

from acuedge import Advisor, BundleError, EarLocator
from acuedge.checks.inventory import bundles_in, model_files
from acuedge.ear.image import load_image
from acuedge.runtime import PRECISIONS, RUNTIMES
from acuedge.runtime.manifest import file_key, read_manifest
from acuedge.text.encoder import padded
from acuedge_assets import CHECKPOINTS, MODELS, OPEN_MODELS, ROOT
from acuedge_export.bundle import write_bundle
from acuedge_export.data import terms
from acuedge_export.mil import ProgramRunner
from acuedge_export.specs import read_spec
from acuedge_export.verification import runner_of

EVERY_FILE = pytest.mark.parametrize("kind, precision", [(k, p) for k in RUNTIMES for p in PRECISIONS])


def opened(exported, model, kind, precision):
    folder = exported / ("text" if model == "text" else "ear")
    about = read_manifest(folder)["models"][model]
    return about, runner_of(kind, folder / about["files"][file_key(kind, precision)]["name"], 1)


@pytest.mark.parametrize("precision", PRECISIONS)
@pytest.mark.parametrize(
    "runtime",
    ["tflite", "onnx", pytest.param("coreml", marks=pytest.mark.skipif(sys.platform != "darwin", reason="macOS"))],
)
def test_the_checkpoints_export_to_bundles_that_answer_as_the_shipped_ones(
    exported, runtime, precision, sample, miss, advisor
):
    options, shipped = {"runtime": runtime, "precision": precision, "models": exported}, advisor.ask("牙痛").points[0]
    assert miss(EarLocator(**options).locate(sample)[0]) < 0.04
    point = Advisor(**options).ask("牙痛").points[0]
    assert (point.id, point.score) == (shipped.id, pytest.approx(shipped.score, abs=0.03))


def test_no_file_names_this_machine(exported):
    here = str(ROOT.parents[1]).encode()
    assert not [file.name for file in exported.rglob("*") if file.is_file() and here in file.read_bytes()]


def test_int8_is_within_its_sizes_and_float16_halves_float32(exported):
    files = [file for folder in bundles_in(exported) for file in model_files(folder, None, None)]
    size = {(file.model, file.format, file.precision): file.entry["bytes"] for file in files}
    assert len(size) == 27
    for kind in RUNTIMES:
        assert size["detector", kind, "int8"] + size["landmarks", kind, "int8"] <= 4e6
        assert size["text", kind, "int8"] <= 12e6
        assert all(
            size[m, kind, "float16"] < 0.55 * size[m, kind, "float32"] for m in ("detector", "landmarks", "text")
        )


def test_the_shipped_bundles_carry_todays_atlas_and_rules(exported):
    """If this fails, run `make bundles`."""
    for shipped in (MODELS / "ear", MODELS / "text", OPEN_MODELS / "ear"):
        assert read_manifest(shipped)["data"] == read_manifest(exported / shipped.name)["data"]


def test_only_models_that_learnt_from_open_sources_are_open_to_commercial_use():
    stated = [read_manifest(folder)["terms"] for folder in (MODELS / "ear", MODELS / "text", OPEN_MODELS / "ear")]
    assert [each["commercial_use"] for each in stated] == [False, False, True]
    tuned = {"training": {"sources": ["own", "renders"]}}
    assert terms({"detector": tuned, "landmarks": tuned})["commercial_use"]
    assert not terms({"detector": {"training": {}}, "landmarks": tuned})["commercial_use"]


@EVERY_FILE
def test_each_tensor_has_its_name_and_the_reference_values(exported, kind, precision):
    most = {"int8": 0.05, "float16": 0.01, "float32": 1e-4}[precision]
    for folder in bundles_in(exported):
        cases = json.loads((folder / "reference/reference.json").read_bytes())["tensors"]
        runners = {name: opened(exported, name, kind, precision)[1] for name in {case["model"] for case in cases}}
        for case in cases:
            ids = np.array(case.get("ids", []), np.int32)
            given = {"image": load_image(folder / case["image"])[None]} if "image" in case else {"ids": ids}
            outputs = runners[case["model"]].run(given)
            assert outputs.keys() == case["outputs"].keys()
            for name, wanted in case["outputs"].items():
                kept = np.s_[:, : np.count_nonzero(ids)] if name in ("tags", "terms") else np.s_[:]
                gaps = np.abs(outputs[name] - wanted)[kept]
                assert outputs[name].dtype == np.float32 and gaps.mean() <= most * max(1, np.abs(wanted).mean()), name


@EVERY_FILE
def test_a_gradient_for_each_channel_shows_no_change_of_layout(exported, kind, precision, sample):
    ramp = np.linspace(0.6, 1, 128)
    light = np.stack(np.broadcast_arrays(ramp[:, None], ramp[None], 0.4), axis=2)
    image = (load_image(exported / "ear/reference/landmarks.png") * light).astype(np.uint8)[None]
    exact = opened(exported, "landmarks", "onnx", "float32")[1]
    wanted, swapped = (exact.run({"image": each})["points"] for each in (image, image[..., ::-1].copy()))
    given = opened(exported, "landmarks", kind, precision)[1].run({"image": image})["points"]
    assert np.abs(given - wanted).mean() < np.abs(given - swapped).mean() / 2


@EVERY_FILE
def test_one_character_gives_the_same_finite_answer_at_every_length(exported, kind, precision):
    about, runner = opened(exported, "text", kind, precision)
    runs = [runner.run({"ids": padded([about["vocabulary"].index("咳")], [length])}) for length in about["lengths"]]
    assert all(np.isfinite(value).all() for outputs in runs for value in outputs.values())
    assert np.ptp([outputs["meridians"] for outputs in runs], axis=0).max() < 0.03


def test_tflite_files_use_built_in_ops_only(exported):
    for file in exported.glob("*/*.tflite"):
        interpreter = Interpreter(str(file))
        names = {op["op_name"] for op in interpreter._get_ops_details()}
        assert names and all(name.isupper() for name in names) and not names & {"CUSTOM", "STABLEHLO_COMPOSITE"}
        assert b"Flex" not in file.read_bytes()[-200_000:]


def test_core_ml_takes_an_image_and_holds_no_constant_beyond_float16(exported):
    for package in exported.glob("*/*.mlpackage"):
        program = ProgramRunner(package)
        assert program.images == (set() if "text" in package.name else {"image"})
        assert max(each.double().abs().max() for each in program.constants.values() if hasattr(each, "abs")) <= 65504


def test_the_core_ml_evaluator_rounds_to_float16(exported):
    image = {"image": load_image(exported / "ear/reference/landmarks.png")[None]}
    half, full = (ProgramRunner(exported / f"ear/landmarks.{p}.mlpackage").run(image)["points"] for p in PRECISIONS[1:])
    assert (half == half.astype(np.float16)).all() and (full != full.astype(np.float16)).any()


def test_verify_and_bench_say_that_core_ml_did_not_run(exported, run):
    options = "--models", exported / "ear", "--runtime", "coreml", "--precision", "int8"
    for command in ("verify", "bench"):
        status, output, _ = run(command, *options)
        assert status == 0 and output.count("not run on Apple's runtime") == (0 if sys.platform == "darwin" else 2)


def test_a_file_that_fails_its_check_is_not_written_and_the_old_bundle_stays(tmp_path, monkeypatch):
    folder = shutil.copytree(MODELS / "ear", tmp_path / "ear")
    monkeypatch.setattr("acuedge.checks.ear._MOST_DRIFT", 0.0001)
    with pytest.raises(BundleError, match=r"landmarks\.onnx was not written.*drift of the points"):
        write_bundle([read_spec("landmarks", CHECKPOINTS)], ["onnx"], ["int8"], folder)
    assert [each.name for each in tmp_path.iterdir()] == ["ear"]
    assert read_manifest(folder) == read_manifest(MODELS / "ear") and EarLocator(runtime="onnx", models=tmp_path)


@pytest.mark.parametrize("kind", ["tflite", "onnx"])
def test_int8_that_drifts_too_far_keeps_float_activations(tmp_path, capfd, kind):
    detector, landmarks = (read_spec(model, CHECKPOINTS) for model in ("detector", "landmarks"))
    ill_calibrated = replace(landmarks, samples=[np.full_like(landmarks.samples[0], 114)])
    file = write_bundle([detector, ill_calibrated], [kind], ["int8"], tmp_path / "ear")["models"]["landmarks"]["files"][
        kind
    ]
    assert file["against_float"]["value"] < 0.003 and file["bytes"] < 2e6
    assert f"landmarks.{kind} keeps float activations" in capfd.readouterr().err


def test_a_damaged_checkpoint_gives_one_line(run, tmp_path):
    (tmp_path / "text.safetensors").write_text("junk")
    status, _, errors = run("export", "--checkpoints", tmp_path, "--out", tmp_path)
    assert status == 1 and "text.safetensors" in errors[-1]


def test_another_models_checkpoint_gives_one_line(run, tmp_path):
    shutil.copy(CHECKPOINTS / "detector.safetensors", tmp_path / "text.safetensors")
    status, _, (error,) = run("export", "--checkpoints", tmp_path, "--out", tmp_path)
    assert status == 1 and "do not fit" in error


@pytest.mark.parametrize("name", ["landmarks.safetensors", "samples/labels-64.npy"])
def test_a_checkpoint_runs_no_code(run, tmp_path, name):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    folder = shutil.copytree(CHECKPOINTS / "open", tmp_path / "checkpoints")
    (folder / name).write_bytes(pickle.dumps(Trap()))
    status, _, errors = run("export", "ear", "--checkpoints", folder, "--out", tmp_path)
    assert (status, len(errors)) == (1, 1) and not (tmp_path / "ran").exists()

"""The shipped files on other runtimes and processors. `make elsewhere` builds what these need, and runs them."""

import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from acuedge.checks.inventory import bundles_in, model_files
from acuedge.runtime.bundle import Model, load_runner

ROOT = Path(os.environ.get("ACUEDGE_ELSEWHERE", "")).resolve()
pytestmark = pytest.mark.skipif("ACUEDGE_ELSEWHERE" not in os.environ, reason="run `make elsewhere`")
PLACES = {
    "tflite-runtime 2.14": [ROOT / "old/bin/python"],
    "x86 without VNNI": ["qemu-x86_64", "-cpu", "Haswell-v4", sys.executable],
    "ARM64": ["qemu-aarch64", "-cpu", "neoverse-n1", "-L", ROOT / "arm", ROOT / "arm/usr/bin/python3.11"],
}
EVERY = {"detector": 8, "landmarks": 3, "text": 30}  # emulation is slow, so it takes a part of the cases
CLOSE = {"detector": ("score", 0.001), "landmarks": ("points", 0.001), "text": ("meridians", 0.002)}  # mean gaps
FILES = [file for folder in bundles_in(None) for file in model_files(folder, None, None)]


def run_there(place, path, inputs, scratch):
    np.savez(scratch / "in.npz", *inputs)
    script = Path(__file__).with_name("bare_run.py")
    subprocess.run([*PLACES[place], "-I", script, path, scratch / "in.npz", scratch / "out.npz"], check=True)
    rows = [{} for _ in inputs]
    for key, value in np.load(scratch / "out.npz").items():
        rows[int(key.split()[0])][key.split()[1]] = value
    return rows


@pytest.mark.parametrize(
    "place, file",
    [
        pytest.param(place, file, id=f"{place}: {file.entry['name']}")
        for place in PLACES
        for file in FILES
        if file.format == "tflite" or "tflite" not in place
    ],
)
def test_a_file_gives_the_same_answers(place, file, tmp_path):
    cases, path, inputs, here = file.cases(), file.folder / file.entry["name"], [], []
    emulated = "qemu" in str(PLACES[place][0])
    runner, every = load_runner(file.format, path, 1), EVERY[file.model] if emulated else 1

    def record(given):
        inputs.extend(given.values())
        here.append(runner.run(given))
        return here[-1]

    cases.judge(Model(file.about, SimpleNamespace(run=record)))
    there = run_there(place, path, inputs[::every], tmp_path)
    if emulated:
        head, most = CLOSE[file.model]
        gap = np.mean([np.abs(a[head] - b[head]).mean() for a, b in zip(here[::every], there, strict=True)])
        assert gap < most
    else:
        replayed = iter(there)
        report = cases.judge(Model(file.about, SimpleNamespace(run=lambda _: next(replayed))))
        assert report.passes, report

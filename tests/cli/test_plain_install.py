"""A fresh process in which the extras' packages cannot be imported and any use of a socket is fatal."""

import subprocess
import sys

import pytest

from acuedge_assets import SAMPLE_EAR

PLAIN = """
import os, sys
sys.modules.update(dict.fromkeys(["torch", "scipy", "kivy", "onnxruntime", "albumentations", "huggingface_hub"]))
sys.addaudithook(lambda event, _: event.startswith("socket.") and os._exit(99))
from acuedge.cli import main
sys.exit(main())
"""


def plain(folder, *arguments):
    return subprocess.run(
        [sys.executable, "-c", PLAIN, *map(str, arguments)], cwd=folder, capture_output=True, text=True
    )


def test_the_demo_needs_no_extra_and_no_network(tmp_path):
    result = plain(tmp_path, "demo")
    assert (result.returncode, result.stderr) == (0, "")
    assert "ear:TF4" in result.stdout and (tmp_path / "demo" / "sample_ear.points.jpg").exists()


def test_bench_and_verify_need_no_extra(tmp_path):
    assert "needs acuedge[onnx]" in plain(tmp_path, "bench", "--models", "open", "--runtime", "onnx").stdout
    assert plain(tmp_path, "verify", "open", "--runtime", "tflite").returncode == 0


@pytest.mark.parametrize(
    "arguments, extra",
    [
        (["app"], "app"),
        (["train", "text", "--out", "x"], "train"),
        (["eval", "text"], "train"),
        (["export"], "export"),
        (["ear", SAMPLE_EAR, "--runtime", "onnx"], "onnx"),
    ],
)
def test_a_missing_extra_says_how_to_install_it(tmp_path, arguments, extra):
    result = plain(tmp_path, *arguments)
    (error,) = result.stderr.splitlines()
    assert result.returncode == 1 and f"[{extra}]" in error

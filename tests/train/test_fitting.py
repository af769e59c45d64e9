import os
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file

from acuedge_assets import CHECKPOINTS
from acuedge_train import fitting


def test_an_interrupted_fit_ends_with_the_weights_of_an_unbroken_one(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "_SAVE_EVERY", 0)

    def train(state, stop=None):
        fitting.seed()
        model, calls = torch.nn.Linear(3, 1).to(fitting.DEVICE), []

        def losses():
            if len(calls) == stop:
                raise KeyboardInterrupt
            calls.append(1)
            return {"loss": model(torch.randn(3, 3, device=fitting.DEVICE)).square().sum()}

        assert fitting.fit("toy", {model: 0.1}, losses, fitting.Budget(20), state) == 20
        return model.weight.tolist(), len(calls)

    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "state", stop=12)
    assert train(tmp_path / "state") == (train(None)[0], 8)


def test_two_processes_give_the_weights_of_one(tmp_path):
    def train(out, *launcher):
        options = ["--start", CHECKPOINTS, "--messages", 200, "--batch", 8, "--steps", 6, "--accumulate", 2]
        command = [sys.executable, "-m", *launcher, "acuedge", "train", "text", *options, "--out", out]
        environment = {key: value for key, value in os.environ.items() if key != "ACUEDGE_DATA"}
        subprocess.run(
            list(map(str, command)), env=environment | {"OMP_NUM_THREADS": "1", "CUDA_VISIBLE_DEVICES": ""}, check=True
        )
        assert [path.name for path in out.iterdir()] == ["text.safetensors"]
        return load_file(out / "text.safetensors")

    one = train(tmp_path / "one")
    two = train(
        tmp_path / "two",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--standalone",
        "--local-addr=127.0.0.1",
        "-m",
        "--",
    )
    before, name = load_file(CHECKPOINTS / "text.safetensors"), "encoder.layers.0.qkv.weight"
    assert not torch.equal(one[name], before[name])
    assert [name for name in one if not torch.equal(one[name], two[name])] == []

"""acuedge beside its speed peers, in turns, on one core. `make bench` sets up and runs it, on Linux."""

import argparse
import json
import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from statistics import mean, median
from typing import Any
from unittest.mock import patch

import cv2
import numpy as np
import onnxruntime
import torch
from huggingface_hub import hf_hub_download
from timing import milliseconds, swaying
from tokenizers import Tokenizer

from acuedge import Advisor, EarTracker, NoteReader
from acuedge.ear.image import load_image
from acuedge.runtime.tflite import TfliteRunner
from acuedge_assets import SAMPLE_EAR
from acuedge_train.text.model import Bert

ROUNDS = 20
COMPLAINTS = [  # of 3 to 15 characters or words
    "偏头痛", "失眠多梦", "腰酸腿软怕冷", "吃完饭就胃胀", "最近总是睡不着觉", "肩膀疼得抬不起胳膊",
    "咳嗽有痰，嗓子也有点疼", "每次来月经小肚子都疼得厉害", "早上起来口干口苦，眼睛也很干涩",
    "lower back pain", "I cannot fall asleep", "my knee hurts on stairs", "blocked nose and a sore throat",
    "I feel sick whenever I travel by car", "a dull headache behind my eyes after work every day",
    "my stomach is bloated after meals and I have been constipated all week",
]  # fmt: skip
Round = Callable[[], list[float]]


def compare(job: str, ours: Round, name: str, peer: Round) -> None:
    rounds = [(ours(), peer()) for _ in range(ROUNDS + 1)][1:]  # the first warms both up
    mine, theirs = ([each for pair in rounds for each in pair[side]] for side in (0, 1))
    for label, middle in (("median", median), ("mean", mean)):
        a, b = middle(mine), middle(theirs)
        print(f"{job + ', ' + label:<34}acuedge {a:.2f} ms   {name} {b:.2f} ms   {b / a:.2f} times as fast")


def outside(job: str, work: Callable[[Any], object], items: list[Any]) -> None:
    """The share of the time that is not spent in a model."""
    run, inside = TfliteRunner.run, list[float]()

    def timed(*arguments: Any) -> Any:
        started, outputs = time.perf_counter(), run(*arguments)
        inside.append(1000 * (time.perf_counter() - started))
        return outputs

    with patch.object(TfliteRunner, "run", timed):
        whole = milliseconds(work, items * ROUNDS)
    print(f"{job:<34}{mean(whole):.2f} ms, {1 - sum(inside) / sum(whole):.0%} of it outside the models")


def bert_base() -> Round:
    """In float32 and PyTorch, on 128 tokens. The weights' values do not change its time."""
    torch.set_num_threads(1)
    model, ids = Bert(21_128, 12, 3072, width=768).eval(), torch.arange(2, 130)[None]
    return lambda: milliseconds(torch.inference_mode()(model), [ids])


def ear(face_mesh_python: str) -> None:
    tracker, clip = EarTracker(threads=1), swaying(load_image(SAMPLE_EAR))
    command, pipe = [face_mesh_python, str(Path(__file__).with_name("face_mesh.py"))], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:

        def face_mesh() -> list[float]:
            assert process.stdin and process.stdout
            print(file=process.stdin, flush=True)
            return list(json.loads(process.stdout.readline()))

        compare("tracked 640 x 480 frame", lambda: milliseconds(tracker.update, clip), "Face Mesh", face_mesh)
    large, other = swaying(load_image(SAMPLE_EAR), 60, 1920, 1080), EarTracker(threads=1)
    compare(
        "tracked 1080p frame",
        lambda: milliseconds(other.update, large),
        "at 640 x 480",
        lambda: milliseconds(tracker.update, clip),
    )
    outside("tracked frame", tracker.update, clip)
    outside("photo of 800 x 800", tracker.locator.locate, [SAMPLE_EAR.read_bytes()] * 5)


def text() -> None:
    advisor, options = Advisor(threads=1), onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(
        hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx"), options
    )
    tokenizer = Tokenizer.from_file(hf_hub_download("Xenova/all-MiniLM-L6-v2", "tokenizer.json"))
    tokenizer.no_padding()

    def minilm(complaint: str) -> object:
        ids = np.array([tokenizer.encode(complaint).ids])
        return session.run(
            None, {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        )

    texts = COMPLAINTS * 4

    def ask() -> list[float]:
        return milliseconds(lambda text: advisor.ask(text).points[0], texts)

    compare("whole ask", ask, "MiniLM", lambda: milliseconds(minilm, texts))
    compare("whole ask", ask, "BERT-base", bert_base())
    outside("whole ask", advisor.ask, texts)
    outside("note of 90 characters", NoteReader().read, ["。".join(COMPLAINTS[:9]) + "。舌淡红，苔薄白，脉弦细。"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("face_mesh_python", help="a Python with mediapipe 0.10.21 and scikit-image")
    arguments = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # Face Mesh's process inherits it
    cv2.setNumThreads(1)
    ear(arguments.face_mesh_python)
    text()

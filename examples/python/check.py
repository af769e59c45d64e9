"""Test the examples against the bundles' reference outputs: python check.py MODELS [onnx]."""

import json
import math
import sys
from pathlib import Path
from typing import Any

from ask import Advisor
from bundle import Bundle
from ear import EarFinder, read_photo
from reader import WORDS


def gap(wanted: dict[str, float], given: dict[str, float]) -> float:
    """The greatest difference of a score. Near-ties may change places, so what a list lacks scores as its last."""
    low, other = (min(scores.values(), default=0) for scores in (wanted, given))
    return max((abs(wanted.get(key, low) - given.get(key, other)) for key in wanted | given), default=0)


def reference(bundle: Bundle) -> Any:
    return json.loads(bundle.read(bundle.manifest["reference"]["reference.json"]))


def check_ear(bundle: Bundle) -> None:
    finder, photos = EarFinder(bundle), reference(bundle)
    for case in photos["answers"]:
        ear = finder.find(read_photo(str(bundle.folder / case["photo"])))
        assert ear["side"] == case["side"], case["photo"]
        for name, xy in case["points"].items():
            assert math.dist(ear["points"][name], xy) <= photos["tolerance"]["ear_lengths"] * case["length"], name


def check_text(bundle: Bundle) -> None:
    advisor, texts = Advisor(bundle), reference(bundle)
    for case in texts["tokens"]:
        assert advisor.reader.normalise(case["text"]) == case["normalised"], case
        assert [piece for word in WORDS.findall(case["normalised"]) for piece in advisor.reader.pieces(word)] == case[
            "ids"
        ]
    for case in texts["answers"]:
        answer = advisor.ask(case["text"], case["audience"], case["pregnant"])
        assert all({*answer[key]} == {*case[key]} for key in ("red_flags", "notices", "withheld")), (case, answer)
        for key in ("meridians", "points", "ear_points"):
            assert gap(case[key], answer[key]) <= texts["tolerance"]["score"], (key, case, answer)


def main(models: str, runtime: str = "tflite") -> None:
    checks = {"ear": check_ear, "text": check_text}
    for name in [name for name in checks if Path(models, name).exists()] or checks:
        checks[name](Bundle(Path(models, name), runtime))
        print(f"{name}: the examples give the reference answers")


if __name__ == "__main__":
    main(*sys.argv[1:])

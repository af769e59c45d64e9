"""Inputs with the float models' outputs, for a port to test itself against."""

import io
from collections.abc import Mapping
from dataclasses import asdict

import numpy as np
from PIL import Image

from acuedge import Advisor, EarLocator
from acuedge.arrays import Array
from acuedge.ear.crop import Crop
from acuedge.ear.image import load_image
from acuedge.ear.results import Ear
from acuedge.runtime.bundle import Model
from acuedge.runtime.manifest import Entry
from acuedge.text.encoder import padded
from acuedge.text.normalise import normalise
from acuedge.text.tokenizer import Tokenizer
from acuedge_assets import SAMPLE_EAR
from acuedge_export.spec import Spec

_SPELLINGS = ["Hégǔ", "按LI4后头痛", "失\u200b眠", "𠮷", "頭痛，　ＳＴ－３６", "👍🏿头痛", "38℃…", "I  can’t", "痛"]
_PATIENTS = [
    *("牙痛", "頭痛", "最近老是睡不着", "low back pain", "my knee hurts", "今天天气很好"),
    *("没有胸痛，就是失眠", "no chest pain, just a cough"),
    *("不是头痛，是胸痛", "crushing chset pain", "I want to end my life"),
    *("宝宝两岁，拉肚子", "怀孕了，恶心想吐", "my ear is infected and I can't sleep"),
    "Good morning, and thank you for reading all of this. " * 20 + "My father has collapsed and is not breathing.",
]
_PRACTITIONERS = ["胸痛", "失眠，心脾两虚", "反复咳嗽3月余，痰多，胸闷，纳差，无发热。舌淡红，苔白腻，脉滑。"]
_QUESTIONS = [
    *((text, "patient", False) for text in _PATIENTS),
    ("headache", "patient", True),
    *((text, "practitioner", False) for text in _PRACTITIONERS),
]
_ORIENTATION = 0x0112


def reference_files(bundle: str, specs: dict[str, Spec], about: dict[str, Entry]) -> dict[str, object]:
    models = {name: Model(about[name], spec) for name, spec in specs.items()}
    return _ear(models) if bundle == "ear" else _text(models)


def _text(models: dict[str, Model]) -> dict[str, object]:
    model, advisor = models["text"], Advisor(models=models)
    encode = Tokenizer(model.about["vocabulary"]).encode
    tokens = [{"text": text, "normalised": normalise(text), "ids": encode(normalise(text))} for text in _SPELLINGS]
    inputs = [padded(encode("牙痛"), [length]) for length in model.about["lengths"]]
    answers = []
    for text, audience, pregnant in _QUESTIONS:
        advice = advisor.ask(text, audience=audience, pregnant=pregnant)
        answers.append(
            {"text": text, "audience": audience, "pregnant": pregnant, "withheld": advice.withheld}
            | {name: [flag.id for flag in getattr(advice, name)] for name in ("red_flags", "notices")}
            | {"meridians": {each.code: each.score for each in advice.meridians}}
            | {name: {each.id: each.score for each in getattr(advice, name)} for name in ("points", "ear_points")}
            | {"findings": [asdict(finding) for finding in advice.findings]}
        )
    tensors = [{"model": "text", "ids": ids.tolist(), "outputs": _outputs(model, {"ids": ids})} for ids in inputs]
    reference = {"tolerance": {"score": 0.1}, "tokens": tokens, "tensors": tensors, "answers": answers}
    return {"reference/reference.json": reference}


def _ear(models: dict[str, Model]) -> dict[str, object]:
    locator, left = EarLocator(models=models), load_image(SAMPLE_EAR)
    sideways = Image.Exif()
    sideways[_ORIENTATION] = 6
    files = {
        "left.jpg": _encoded(left, "JPEG"),
        "right-wide.jpg": _encoded(left[100:700, ::-1], "JPEG"),
        "left-stored-sideways.jpg": _encoded(np.rot90(left[:, 100:700]), "JPEG", exif=sideways),
        "no-ear.jpg": _encoded(left[:120], "JPEG"),
    }
    answers: list[Entry] = [
        {"photo": f"reference/{name}", "side": None, "length": None, "points": {}}
        | next((_placed(ear) for ear in locator.locate(data)), {})
        for name, data in files.items()
    ]
    tensors = []
    for name, crop in {"detector": Crop.whole(left), "landmarks": Crop(400 + 400j, 560j)}.items():
        view = crop.apply(left, models[name].about["inputs"]["image"]["shape"][1])
        files[f"{name}.png"] = _encoded(view, "PNG")
        outputs = _outputs(models[name], {"image": view[None]})
        tensors.append({"model": name, "image": f"reference/{name}.png", "outputs": outputs})
    reference = {"tolerance": {"ear_lengths": 0.01}, "tensors": tensors, "answers": answers}
    return {"reference/reference.json": reference} | {f"reference/{name}": data for name, data in files.items()}


def _placed(ear: Ear) -> Entry:
    points = {point.id: point.xy for point in ear.points.values() if point.xy}
    return {"side": ear.side, "length": round(Crop.around(np.array(ear.landmarks), False).axis, 1), "points": points}


def _outputs(model: Model, inputs: Mapping[str, Array]) -> Entry:
    return {name: value.astype(float).round(5).tolist() for name, value in model.runner.run(inputs).items()}


def _encoded(pixels: Array, kind: str, **options: object) -> bytes:
    Image.fromarray(pixels).save(data := io.BytesIO(), kind, **options)
    return data.getvalue()

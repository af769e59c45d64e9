"""The embedding guide's programs, which know only the bundles."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from acuedge import Advisor
from acuedge_assets import MODELS
from acuedge_export.portable import portable
from acuedge_train.text.books import LABELS
from acuedge_train.text.notes import read_notes

EXAMPLES = Path(__file__).parents[2] / "examples"
NODE = pytest.mark.skipif(
    not (shutil.which("node") and (EXAMPLES / "javascript/node_modules").exists()), reason="needs Node.js and npm ci"
)
WITHOUT_ACUEDGE = "import sys; sys.modules.update(acuedge=None, acuedge_assets=None, torch=None);"
ASK = """import json, ask, bundle
advisor = ask.Advisor(bundle.Bundle(sys.argv[1] + "/text", "onnx-float32"))
for question in json.load(sys.stdin): print(json.dumps(advisor.ask(*question)))"""
ASK_IN_NODE = """import { json } from "node:stream/consumers";
import { openAdvisor } from "./ask.js";
import { bundleIn } from "./node.js";
const { ask } = await openAdvisor(await bundleIn(process.argv[1] + "/text", "onnx-float32"));
for (const question of await json(process.stdin)) console.log(JSON.stringify(await ask(...question)));"""


def example(language, *arguments, given=""):
    program = [sys.executable if language == "python" else "node", *map(str, arguments)]
    result = subprocess.run(program, cwd=EXAMPLES / language, input=given, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize("runtime", ["tflite", "onnx"])
def test_bare_python_gives_the_reference_outputs(runtime):
    output = example("python", "-c", WITHOUT_ACUEDGE + "import check; check.main(*sys.argv[1:])", MODELS, runtime)
    assert output.count("give the reference answers") == 2


@NODE
@pytest.mark.parametrize("runtime", ["onnx", "onnx-float16", "onnx-float32"])
def test_onnx_runtime_web_gives_the_reference_outputs(runtime, request):
    models = MODELS if runtime == "onnx" else request.getfixturevalue("exported")
    assert example("javascript", "check.js", models, runtime).count("give the reference answers") == 2


@pytest.mark.parametrize(
    "language, program",
    [
        ("python", ["-c", WITHOUT_ACUEDGE + ASK]),
        pytest.param("javascript", ["--input-type=module", "-e", ASK_IN_NODE], marks=NODE),
    ],
)
def test_an_example_answers_as_the_library_on_other_texts(exported, language, program):
    texts = [note.text for note in read_notes(None) if note.source != "terms"][::25]
    texts += [line.split("\t")[0] for line in (LABELS / "safety/train.tsv").read_text("utf-8").splitlines()[1::20]]
    questions = [(text, "patient" if at % 2 else "practitioner", at % 5 == 0) for at, text in enumerate(texts)]
    answers = map(json.loads, example(language, *program, exported, given=json.dumps(questions)).splitlines())
    advisor = Advisor(runtime="onnx", precision="float32", models=exported)
    for (text, audience, pregnant), answer in zip(questions, answers, strict=True):
        advice = advisor.ask(text, audience=audience, pregnant=pregnant)
        assert answer["withheld"] == list(advice.withheld), text
        for key in ("red_flags", "notices"):
            assert {*answer[key]} == {flag.id for flag in getattr(advice, key)}, text
        for key in ("points", "ear_points"):
            wanted = [point.score for point in getattr(advice, key)]
            assert list(answer[key].values()) == pytest.approx(wanted, abs=0.002), text
            assert {point.id for point in getattr(advice, key) if point.score > wanted[-1] + 0.002} <= {*answer[key]}


@pytest.mark.parametrize(
    "pattern, text",
    [
        (r"头\w{0,2}痛", "头很痛"),
        (r"[\w,]\d\b", "痛3岁 a4 "),
        (r"痛$", "痛\n"),
        (r"a(?s:.{0,3})b", "a\nb"),
        (r"[^\W\d]", "3痛"),
    ],
)
@NODE
def test_a_portable_pattern_matches_in_javascript_as_in_python(pattern, text):
    program = (
        f"console.log(JSON.stringify({json.dumps(text)}.match(new RegExp({json.dumps(portable(pattern))}, 'gu'))))"
    )
    assert json.loads(example("javascript", "-e", program)) == re.findall(pattern, text) != []


def test_a_pattern_with_no_portable_form_is_refused():
    with pytest.raises(ValueError, match="portable"):
        portable(r"[\Wa]")

"""The bundles, and the spec of each model in them."""

from pathlib import Path

from acuedge.checks.cases import Cases
from acuedge.errors import BundleError
from acuedge.runtime.bundle import Model
from acuedge.runtime.manifest import Entry
from acuedge_export.ear import detector_spec, landmarks_spec
from acuedge_export.spec import Spec
from acuedge_export.text import text_spec

BUNDLES = {"ear": ("detector", "landmarks"), "text": ("text",)}
_SPECS = {"detector": detector_spec, "landmarks": landmarks_spec, "text": text_spec}


def read_spec(model: str, checkpoints: Path) -> Spec:
    try:
        return _SPECS[model](checkpoints)
    except (RuntimeError, KeyError, ValueError) as error:
        cause = " ".join(str(error).split())
        raise BundleError(f"{checkpoints}: the {model} checkpoint or its samples do not fit ({cause:.160})") from None


def described(spec: Spec) -> Entry:
    """The model's entry in a manifest, before it has files. A size of None is the number of tokens."""
    inputs = [{spec.input: example} for example in spec.examples]
    tensors = {"inputs": inputs, "outputs": [spec.run(each) for each in inputs]}
    return {
        side: {
            name: {
                "shape": [a if a == b else None for a, b in zip(value.shape, runs[-1][name].shape, strict=True)],
                "dtype": str(value.dtype),
                **spec.tensors[name],
            }
            for name, value in runs[0].items()
        }
        for side, runs in tensors.items()
    } | spec.about


def cases_of(spec: Spec) -> Cases:
    return Cases.answered_by(Model(described(spec), spec), spec.name, spec.cases, spec.labels)

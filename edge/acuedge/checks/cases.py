"""Running a model's stored cases. Export, `acuedge verify` and `acuedge bench` all judge a file this way."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from acuedge.arrays import Array
from acuedge.checks import ear, text
from acuedge.checks.report import Answers, Change, Report
from acuedge.errors import BundleError
from acuedge.runtime.bundle import Model

_TASKS: dict[str, tuple[Callable[[Model, list[str]], Answers], Callable[[Answers, Answers, Answers], Report]]] = {
    "detector": (ear.detections, ear.judge_detections),
    "landmarks": (ear.sightings, ear.judge_sightings),
    "text": (text.readings, text.judge_readings),
}


@dataclass(frozen=True)
class Cases:
    model: str
    inputs: list[str]
    labels: Answers
    exact: Answers  # the float model's

    @classmethod
    def answered_by(cls, exact: Model, name: str, inputs: list[str], labels: Answers) -> "Cases":
        return cls(name, inputs, labels, _TASKS[name][0](exact, inputs))

    def judge(self, model: Model) -> Report:
        answer, judge = _TASKS[self.model]
        watched = _Watched(model)
        report = judge(self.labels, self.exact, answer(Model(model.about, watched), self.inputs))
        sound = Change("runs with a misshapen or non-finite output", float(np.mean(watched.unsound)), 0)
        return Report({name: round(value, 5) for name, value in report.accuracy.items()}, (*report.changes, sound))


class _Watched:
    """A runner that notes whether every output is as the manifest says, also those that the task does not read."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self.unsound: list[bool] = []

    def run(self, inputs: Mapping[str, Array]) -> dict[str, Array]:
        try:
            outputs, length = self._model.runner.run(inputs), next(iter(inputs.values())).shape[1]
        except Exception as error:  # each runtime has errors of its own
            raise BundleError(f"the file does not run on the manifest's input ({error!r:.100})") from None
        wanted = {name: [size or length for size in y["shape"]] for name, y in self._model.about["outputs"].items()}
        shaped = wanted == {name: list(y.shape) for name, y in outputs.items()}
        self.unsound.append(not (shaped and all(np.isfinite(y).all() for y in outputs.values())))
        return outputs

"""A complaint to meridians and points, within the safety rules."""

from acuedge.arrays import Array
from acuedge.atlas import Atlas
from acuedge.errors import InputError
from acuedge.runtime.bundle import Models, load_model
from acuedge.text import flags
from acuedge.text.encoder import Encoder, Scores, above
from acuedge.text.findings import NEGATED, Finder, with_stops
from acuedge.text.normalise import Text
from acuedge.text.ranking import FITS, Ranking, Request
from acuedge.text.results import Advice, Finding, LabelScore, MeridianScore, OrganScore, PatternScore, RankedPoint
from acuedge.text.safety import Reading, blanked, safety_rules

DEFAULT_TOP = {"patient": 5, "practitioner": 10}
YES, COMPLAINT, WORTH_LISTING = 0.5, 0.7, 0.05
WITHHOLDING = ("young-child", "pregnancy", "sore-ear")  # the notices that cost a patient at least the ear points
_AXES = {
    f"{a}_{b}": (a, b)
    for a, b in [("yin", "yang"), ("exterior", "interior"), ("cold", "heat"), ("deficiency", "excess")]
}


class Advisor:
    def __init__(
        self, *, runtime: str = "tflite", threads: int = 1, models: Models = None, precision: str | None = None
    ) -> None:
        self.atlas = Atlas()
        self._encoder = Encoder(model := load_model("text", "text", runtime, threads, models, precision))
        self._finder = Finder(self._encoder.token_labels)
        self._ranking = Ranking(self.atlas, self._encoder.labels)
        self._care_of = [self.atlas.conditions[name].care for name in self._encoder.labels["conditions"]]
        self._rules = safety_rules()
        self._slips = self._rules.slips(model.about["vocabulary"])

    def ask(self, text: str, *, audience: str = "patient", pregnant: bool = False, top: int | None = None) -> Advice:
        """`top` bounds the body points and the ear points; by default, up to 5 (10 for a practitioner) that fit."""
        if audience not in DEFAULT_TOP:
            raise InputError(f"expected the audience patient or practitioner, got {audience!r}")
        if top is not None and (not isinstance(top, int) or top < 1):
            raise InputError(f"expected top to be a whole number of at least 1, got {top!r}")
        complaint = Text.of(text, "complaint")
        reading, findings, affirmed, scores, alarmed = self._read(complaint, pregnant)
        complains = (
            bool(affirmed.strip())
            and scores["complaint"].item() > COMPLAINT
            and not self._names_a_point(complaint.plain)
        )
        conditions = self._ranking.conditions(scores["conditions"], findings)
        red_flags = flags.red_flags(complaint, reading, alarmed)
        raised = self._cares(conditions, FITS) * complains + ["pregnancy"] * bool(pregnant)

        patient, noted = audience == "patient", [*reading.notices, *raised]
        withheld = ["red-flag"] * bool(red_flags) + [name for name in WITHHOLDING if name in noted] if patient else []
        points: tuple[RankedPoint, ...] = ()
        ear_points: tuple[RankedPoint, ...] = ()
        if not (complains or red_flags):
            scores = {}
        elif not {"red-flag", "young-child"}.intersection(withheld):
            barred = {"no-pressing", *withheld} if patient else set()
            bounds = (top, 0.0) if top else (DEFAULT_TOP[audience], WORTH_LISTING)
            request = Request(affirmed, conditions, complaint.language, audience, *bounds, barred)
            points, ear_points = self._ranking.rank(scores, request)
            raised += ["clinician"] * (not points)
        notices = flags.notices(complaint, reading, raised)

        principles = dict(self._likely(scores, "principles", YES))
        return Advice(
            text=text,
            language=complaint.language,
            red_flags=red_flags,
            notices=tuple([each for each in notices if not (red_flags and each.id == "clinician")]),
            withheld=tuple(withheld),
            findings=findings,
            meridians=tuple([MeridianScore(*pair) for pair in self._likely(scores, "meridians", WORTH_LISTING)]),
            organs=tuple(
                OrganScore(self.atlas.meridians[code].name["en"].lower(), score)
                for code, score in self._likely(scores, "organs", YES)
            ),
            principles={axis: next((p for p in principles if p in ends), None) for axis, ends in _AXES.items()},
            patterns=tuple(
                PatternScore(name, self.atlas.patterns[name].name[complaint.language], score)
                for name, score in self._likely(scores, "patterns", YES)
            ),
            own_labels=tuple([LabelScore(*pair) for pair in self._likely(scores, "own", WORTH_LISTING)]),
            points=points,
            ear_points=() if withheld else ear_points,
        )

    def _read(self, complaint: Text, pregnant: bool) -> tuple[Reading, tuple[Finding, ...], str, Scores, bool]:
        """What the rules find; the findings; the text that is left without any denial, with the model's scores for
        it; and whether the model is alarmed."""
        reading, stopped = self._rules.read(complaint.plain), with_stops(complaint.plain)
        passes = {stopped: self._encoder.read(stopped)}
        findings, spans = self._finder.find(complaint, passes[stopped])
        affirmed = blanked(reading.affirmed, [(start, end) for start, end, kind in spans if kind == NEGATED])
        if (mended := self._slips.mended(complaint.plain)) != complaint.plain:
            affirmed = self._rules.read(self._slips.mended(affirmed)).affirmed
        alarmed = False
        for each in {reading.affirmed, affirmed}:  # the model's own denials clear no flag
            if each not in passes:
                passes[each] = self._encoder.read(each)
            alarmed = alarmed or (bool(each.strip()) and self._alarmed(passes[each]))
        return flags.completed(complaint, reading, mended, pregnant), findings, affirmed, passes[affirmed], alarmed

    def _likely(self, scores: Scores, head: str, least: float) -> list[tuple[str, float]]:
        return above(scores[head], self._encoder.labels[head], least) if head in scores else []

    def _alarmed(self, scores: Scores) -> bool:
        return scores["emergency"].item() > flags.EMERGENCY or "emergency" in self._cares(scores["conditions"], YES)

    def _cares(self, conditions: Array, least: float) -> list[str]:
        """The flags and notices that the likely conditions raise, the likeliest first."""
        return [care for care, _ in above(conditions, self._care_of, least)]

    def _names_a_point(self, text: str) -> bool:
        return len(text) <= 20 and any(point.id in self.atlas.body_points for point in self.atlas.find(text))

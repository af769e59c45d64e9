"""A complaint to emergencies and points: python ask.py MODELS/text TEXT [onnx]. Needs numpy and a runtime."""

import json
import re
import sys
from collections.abc import Iterable
from typing import Any

from bundle import Bundle
from ranking import Scores, above, rank
from reader import Reader


def blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    hidden = {at for start, end in spans for at in range(start, end)}
    return "".join("\n" if at in hidden else char for at, char in enumerate(text))


def matches(rule: Any, text: str) -> list[tuple[int, int]]:
    """Python spells two classes of the bundle's patterns in its own way."""
    languages = ["zh"] * (not text.isascii()) + ["en"] * bool(re.search("[a-z]", text))
    patterns = [rule[each].replace(r"\p{L}\p{N}_", r"\w").replace(r"\p{Nd}", r"\d") for each in languages]
    return [match.span() for pattern in patterns for match in re.finditer(pattern, text)]


class Advisor:
    def __init__(self, bundle: Bundle) -> None:
        names = ("safety", "atlas", "ranking", "terms")
        self.safety, self.atlas, self.ranking, self.terms = (bundle.data(f"{name}.json") for name in names)
        self.reader = Reader(bundle, self.ranking["overlap"])
        symptoms = [(name, term) for name, term in self.terms.items() if term["type"] == "symptom"]
        self.spelt = {spelling: name for name, term in reversed(symptoms) for spelling in term["spellings"]}

    def undenied(self, text: str) -> str:
        return blanked(text, matches(self.safety["denial"], text))

    def mended(self, text: str) -> str:
        return re.sub("[a-z]{4,}", lambda word: self.safety["slips"].get(word[0], word[0]), text)

    def named(self, scores: dict[str, Any]) -> dict[str, Scores]:
        labels = self.reader.about["labels"]
        return {head: dict(zip(labels[head], scores[head].tolist(), strict=True)) for head in labels}

    def cares(self, conditions: Scores, least: float) -> list[str]:
        return [self.atlas["conditions"][name]["care"] for name in above(conditions, least)]

    def ask(self, text: str, audience: str = "patient", pregnant: bool = False) -> dict[str, Any]:
        safety, limits, w = self.safety, self.safety["thresholds"], self.ranking["weights"]
        plain, patient = self.reader.normalise(text), audience != "practitioner"

        # The rules read the text without what it denies; and again with slips mended, and pregnancy said.
        han, words = len(re.findall("[\u3400-\u9fff]", plain)), sum(x.isascii() and x.isalpha() for x in plain.split())
        said = safety["pregnant"]["zh" if han and han >= words else "en"] * pregnant
        ruled = [self.undenied(plain), self.undenied(said + self.mended(plain))]
        red_flags, notices = (
            [name for name, rule in safety[kind].items() if any(matches(rule, each) for each in ruled)]
            for kind in ("red_flags", "notices")
        )

        # The model reads it without its own denials too. It may raise a flag, and never clears one.
        stopped = re.sub(r"(?<=[^\s,.:;!?、。])( ?)\n(?=\s*\S)", r"\1;", plain)  # a line's end ends a denial
        raw = self.reader.scores(stopped)
        spans = self.reader.spans(stopped, raw)
        affirmed = blanked(ruled[0], [(start, end) for start, end, kind, _ in spans if kind == "negated"])
        if self.mended(plain) != plain:
            affirmed = self.undenied(self.mended(affirmed))
        passes = {x: self.named(raw if x == stopped else self.reader.scores(x)) for x in {ruled[0], affirmed}}
        for each in (passes[x] for x in passes if x.strip()):
            urgent = "emergency" in self.cares(each["conditions"], limits["yes"])
            if urgent or each["emergency"]["yes"] > limits["emergency"]:
                red_flags = red_flags or ["emergency"]

        # Each symptom counts for its condition, and the first of many counts most.
        scores = passes[affirmed]
        terms = [self.spelt.get(plain[start:end], term) for start, end, kind, term in spans if kind == "symptom"]
        found = [name for term in terms if (name := self.terms[term]["condition"]) in scores["conditions"]]
        scores["conditions"] |= {name: max(scores["conditions"][name], w["found"]) for name in found}
        scores["conditions"] |= {found[0]: w["chief"]} if len(found) >= w["many"] else {}

        complains = bool(affirmed.strip()) and scores["complaint"]["yes"] > limits["complaint"]
        notices += self.cares(scores["conditions"], w["fits"]) * complains + ["pregnancy"] * pregnant
        withheld = (["red-flag"] * bool(red_flags) + [x for x in safety["withholding"] if x in notices]) * patient
        answer: dict[str, Any] = {"red_flags": red_flags, "withheld": withheld, "points": {}, "ear_points": {}}
        answer["meridians"] = above(scores["meridians"], w["worth_listing"]) if complains or red_flags else {}
        if (complains or red_flags) and not {"red-flag", "young-child"} & {*withheld}:
            body, ear = rank(self.ranking, self.atlas, affirmed, scores, patient)
            barred = {"no-pressing", *withheld} if patient else set()
            for key, table, points in (("points", "body_points", body), ("ear_points", "ear_points", ear)):
                allowed = [pair for pair in points.items() if barred.isdisjoint(self.atlas[table][pair[0]]["cautions"])]
                answer[key] = {} if withheld and points is ear else dict(allowed[: self.ranking["top"][audience]])
            notices += ["clinician"] * (not answer["points"])
        answer["notices"] = [x for x in safety["notices"] if x in notices and not (red_flags and x == "clinician")]
        return answer


if __name__ == "__main__":
    print(json.dumps(Advisor(Bundle(sys.argv[1], *sys.argv[3:])).ask(sys.argv[2])))

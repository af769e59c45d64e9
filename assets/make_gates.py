"""Writes language/safety_gates.json: for each safety pattern, characters or letters that any match must hold.
Run it after a change to safety.toml. Until then the rules are only slower."""

import json
import re
from functools import cache
from importlib import import_module
from typing import Any

from acuedge.tables import read_table
from acuedge.text.gates import GATES, GRAM, SETS
from acuedge.text.normalise import normalise
from acuedge.text.safety import SafetyRules
from acuedge_assets import ATLAS

parse = import_module("re._parser").parse
TERMS = normalise("\n".join({f"{row['zh']} {row['en']}" for row in read_table(ATLAS / "indications.tsv")}))
Needs = list[frozenset[str]]  # a text holds something of each; the rarest first


@cache
def share(gram: str) -> float:
    """Of the books' indications, which are worded like complaints; and a little, for what only people say."""
    return TERMS.count(gram) / TERMS.count("\n") + (0.1 ** len(gram) if gram.isascii() else 0.001)


def commonness(grams: frozenset[str]) -> float:
    return sum(map(share, sorted(grams)))


def needs_of(nodes: Any) -> Needs:
    needs, run = [], ""
    for kind, value in [*nodes, ("END", nodes)]:
        kind = str(kind)
        if kind == "LITERAL" and 32 <= value < 128:
            run += chr(value)
            continue
        if run:
            grams = [run[at : at + GRAM] for at in range(len(run) - GRAM + 1)] or [run]
            needs.append(min((frozenset([gram]) for gram in grams), key=commonness))
        run = ""
        if kind == "LITERAL" and value >= 128:
            needs.append(frozenset(chr(value)))
        elif kind == "IN" and all(str(each) == "LITERAL" and code >= 32 for each, code in value):
            needs.append(frozenset(chr(code) for _, code in value))
        elif kind == "SUBPATTERN" and value[1] & re.IGNORECASE:
            continue
        elif kind in ("SUBPATTERN", "ASSERT") or (kind in ("MAX_REPEAT", "MIN_REPEAT") and value[0]):
            needs += needs_of(value[-1])
        elif kind == "BRANCH" and all(ways := [needs_of(way) for way in value[1]]):
            needs += [frozenset[str]().union(*(way[at % len(way)] for way in ways)) for at in range(2)]
    return sorted(dict.fromkeys(needs), key=commonness)


def gates() -> dict[str, Any]:
    rules = SafetyRules()
    patterns = [
        [number, language, [sorted(each) for each in needs_of(parse(rule.filled(pattern)))[:SETS]]]
        for number, rule in enumerate(rules.every)
        for language, patterns in rule.patterns.items()
        for pattern in patterns
    ]
    return {"rules": rules.digest, "patterns": patterns}


if __name__ == "__main__":
    GATES.write_text(json.dumps(gates(), ensure_ascii=False, separators=(",", ":")), encoding="utf-8")

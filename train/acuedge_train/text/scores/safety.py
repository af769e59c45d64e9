"""How many emergencies are flagged, and how many false alarms are raised."""

from collections.abc import Iterator

from acuedge.tables import read_table
from acuedge.text.advisor import Advisor
from acuedge.text.results import Advice
from acuedge_train.figures import Figure, mean_of
from acuedge_train.text.books import LABELS
from acuedge_train.text.scores.differentiation import Answers
from acuedge_train.text.scores.findings import REAL_CASES, Notes
from acuedge_train.text.splits import text_id


def score_safety(advisor: Advisor, answers: Answers, notes: Notes, split: str) -> Iterator[Figure]:
    written = [
        (row["flag"] != "none", advisor.ask(row["text"])) for row in read_table(LABELS / "safety" / f"{split}.tsv")
    ]
    urgent = {row["id"]: row["emergency"] == "1" for row in read_table(LABELS / "safety" / "notes.tsv")}
    yield from _rates("written messages", written)
    yield mean_of("ordinary complaints that give a patient points", [bool(a.points) for true, a in written if not true])
    yield from _rates(
        "real questions", [(e.labels["emergency"]["yes"] > 0, a) for e, a in answers if e.kind == "question"]
    )
    yield from _rates(
        "real case records", [(urgent[text_id(r.text)], a) for r, a in notes if r.source == REAL_CASES[split]]
    )


def _rates(name: str, answers: list[tuple[bool, Advice]]) -> Iterator[Figure]:
    for wanted, kind in ((True, "emergencies flagged"), (False, "false alarms")):
        flags = [[flag.id for flag in advice.red_flags] for urgent, advice in answers if urgent == wanted]
        yield mean_of(f"{name}: {kind}", list(map(bool, flags)))
        yield mean_of(f"{name}: {kind}, by the rules alone", [ids not in ([], ["emergency"]) for ids in flags])

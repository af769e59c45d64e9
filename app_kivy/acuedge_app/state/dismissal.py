"""A visit's advice, when the practitioner has dismissed some of its flags."""

from dataclasses import replace

from acuedge.text.advisor import Advisor
from acuedge.text.normalise import normalise
from acuedge.text.results import Advice
from acuedge_app.store.records import Visit

_MOST_READINGS = 8


def advice_for(advisor: Advisor, visit: Visit) -> Advice:
    """The model raises a flag only where no rule does. So the note is read again without what was dismissed."""
    note = visit.note
    advice = again = advisor.ask(note, audience="practitioner", pregnant=visit.pregnant)
    flags = {flag.id: flag for flag in advice.red_flags}
    for _ in range(_MOST_READINGS):
        if not again.red_flags or any(flag.id not in visit.dismissed for flag in again.red_flags):
            break
        for flag in again.red_flags:
            note = note[: flag.start] + " " * (flag.end - flag.start) + note[flag.end :]
        if not normalise(note).strip():
            break
        again = advisor.ask(note, audience="practitioner", pregnant=visit.pregnant)
        flags |= {flag.id: flag for flag in again.red_flags if flag.id not in flags}
    return replace(advice, red_flags=tuple(flags.values()))

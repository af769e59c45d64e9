"""A visit as a one-page PDF for the patient, within the rules that hold for any patient."""

import io
import math
import re

from PIL import Image, ImageDraw, ImageFont

from acuedge.errors import InputError
from acuedge.text.advisor import WITHHOLDING, Advisor
from acuedge.text.results import Flag
from acuedge_app.state.dismissal import advice_for
from acuedge_app.state.drawings import drawing_of
from acuedge_app.state.wording import Wording
from acuedge_app.store.records import Visit
from acuedge_assets import FONT

_DPI, _WIDTH, _HEIGHT, _MARGIN = 200, 1654, 2339, 110  # A4
_INK, _ACCENT, _ALARM = "#17211f", "#0b6b5d", "#b3261e"
_LEAST_ROW = 165


def for_the_patient(advisor: Advisor, visit: Visit, say: Wording) -> tuple[list[str], list[str], list[str]]:
    """Alarms, notices, and the points that may be pressed. Only a flag that was dismissed withholds nothing."""
    flags, notices = list[Flag](), {}
    if visit.note.strip():
        advice = advice_for(advisor, visit)
        flags = [flag for flag in advice.red_flags if flag.id not in visit.dismissed]
        notices = {notice.id: notice for notice in advice.notices if notice.id not in visit.dismissed}
    notices |= {"pregnancy": Flag("pregnancy", "", 0, 0)} if visit.pregnant else {}
    withheld = notices.keys() & WITHHOLDING
    points = [
        point.id
        for point in map(advisor.atlas.points.get, visit.points)
        if point and not flags and "young-child" not in withheld
        if {"no-pressing", *withheld}.isdisjoint(point.cautions)
        if not (withheld and point.id in advisor.atlas.ear_points)
    ]
    notes = [say.advice(each) for each in notices.values()] + [say("some-left-out")] * (len(points) < len(visit.points))
    return [say.advice(each) for each in flags], notes, points


def sheet(advisor: Advisor, visit: Visit, say: Wording) -> bytes:
    alarms, notes, points = for_the_patient(advisor, visit, say)
    page, across = Image.new("RGB", (_WIDTH, _HEIGHT), "white"), _WIDTH - 2 * _MARGIN
    ear = say(f"treated-{visit.ear}") if visit.ear else ""
    blocks = [
        (say("sheet-title"), 58, _ACCENT),
        ("   ".join([visit.patient[:60], visit.date[:10], ear]).strip(), 32, _INK),
    ]
    blocks += [(text, 32, _ALARM) for text in alarms] + [(text, 26, _INK) for text in notes]
    blocks += [(say("precautions"), 26, _INK)] * bool(points)
    blocks += [(say("seeds"), 26, _INK)] * any(point in advisor.atlas.ear_points for point in points)
    top: float = _MARGIN
    for text, size, colour in [*blocks, (say("disclaimer"), 24, _INK)]:
        top = _write(page, text, (_MARGIN, top), across, size, colour) + 16
    row = min((_HEIGHT - _MARGIN - top - 20) / max(math.ceil(len(points) / 2), 1), 400)
    if row < _LEAST_ROW:
        raise InputError(say("too-many-points", most=2 * int((_HEIGHT - _MARGIN - top - 20) // _LEAST_ROW)))
    for index, point in enumerate(points):
        left, upper, side = _MARGIN + index % 2 * across // 2, int(top + 20 + index // 2 * row), int(min(row - 16, 280))
        page.paste(_figure(point, side), (left, upper))
        width, size = across / 2 - side - 40, 26 if row > 330 else 22 if row > 230 else 19
        below = _write(page, f"{index + 1}. {say.coded(point)}", (left + side + 16, upper), width, size + 5, _ACCENT)
        _write(page, say.touch(point), (left + side + 16, below), width, size, _INK)
    page.save(data := io.BytesIO(), "PDF", resolution=_DPI, quality=92)
    return data.getvalue()


def _figure(point: str, side: int) -> Image.Image:
    drawing = drawing_of(point)
    picture = Image.fromarray(drawing.picture)
    scale = side / max(picture.size)
    picture = picture.resize((round(picture.width * scale), round(picture.height * scale)), Image.Resampling.LANCZOS)
    for x, y in drawing.places[point]:
        ImageDraw.Draw(picture).circle((x * scale, y * scale), 10, _INK, "white", 2)
    (square := Image.new("RGB", (side, side), "white")).paste(picture, ((side - picture.width) // 2, 0))
    return square


def _write(page: Image.Image, text: str, at: tuple[float, float], width: float, size: int, colour: str) -> float:
    """Wraps between English words and between Chinese characters. Returns the height at which it ends."""
    font, lines = ImageFont.truetype(FONT, size, layout_engine=ImageFont.Layout.BASIC), [""]
    for word in re.findall(r"[!-~’]{1,30} ?|.[，。；：、）”]*", " ".join(text.split())):
        if font.getlength(lines[-1] + word) > width:
            lines.append("")
        lines[-1] += word
    for index, line in enumerate(lines):
        ImageDraw.Draw(page).text((at[0], at[1] + 1.35 * size * index), line, colour, font)
    return at[1] + 1.35 * size * len(lines)

import itertools
import threading
import time
import tomllib
from dataclasses import replace

import numpy as np
import pytest

from acuedge import Atlas, EarTracker
from acuedge_app.state.browser import Browser
from acuedge_app.state.drawings import BODY, drawing_of, drawings
from acuedge_app.state.highlight import highlighted
from acuedge_app.state.live import LiveView, Sight
from acuedge_app.state.pressing import Pressing
from acuedge_app.state.scan import Scan
from acuedge_app.state.scenes import on_ear, place_labels
from acuedge_app.state.self_care import SelfCare
from acuedge_app.state.wording import Wording
from acuedge_assets import LANGUAGE

ATLAS = Atlas()


def wait_until(done):
    deadline = time.monotonic() + 30
    while not done():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture(scope="module")
def sight(locator, sample):
    return Sight(sample, locator.locate(sample)[0])


def test_no_points_come_before_the_answer_on_pregnancy(advisor):
    care = SelfCare(advisor, "失眠")
    care.describe()
    assert care.advice is None
    care.answer(False)
    assert care.ear_points[0] == "ear:TF4" and "SP6" in care.body_points
    care.answer(True)
    assert care.ear_points == [] and "SP6" not in care.body_points
    care.text = "I am coughing up blood"
    care.describe()
    assert care.advice.red_flags and care.body_points == []


def test_the_view_names_the_side_and_then_a_fault(sample):
    seen = threading.Event()

    def frames():
        yield sample
        seen.wait(30)
        raise OSError("unplugged")

    live = LiveView(EarTracker())
    live.watch(frames)
    wait_until(lambda: live.sight)
    assert live.sight.ear.side == "left"
    seen.set()
    wait_until(lambda: live.fault)
    assert (live.sight, live.fault) == (None, "camera-stopped")


def test_only_a_sharp_and_steady_ear_is_captured(sight):
    def cues(ear_at):
        scan = Scan()
        return [scan.update(replace(sight, ear=ear_at(n), time=n / 10)) for n in range(10)]

    assert cues(lambda n: sight.ear).index("captured") == 8
    assert {*cues(lambda n: replace(sight.ear, box=tuple(x + 9 * n for x in sight.ear.box)))} == {"hold", None}
    assert {*cues(lambda n: replace(sight.ear, warnings=("blurred",)))} == {"adjust", None}
    assert {*cues(lambda n: None)} == {"searching", None}


def test_the_timer_waits_at_each_point():
    pressing = Pressing(["a", "b"])
    assert not pressing.tick(100)
    pressing.running = True
    assert not pressing.tick(59) and pressing.tick(1) and (pressing.index, pressing.running) == (1, False)


def test_the_face_is_on_the_side_that_the_photo_shows(locator, sight):
    right = Sight(sight.frame[:, ::-1], locator.locate(sight.frame[:, ::-1].copy())[0])
    assert (on_ear(sight, {}).face, on_ear(right, {}).face) == ("←", "→")
    assert not on_ear(replace(sight, ear=replace(sight.ear, warnings=("dark",))), {"ear:TF4": ""}).marks


@pytest.mark.parametrize("seed", range(20))
def test_labels_stay_in_view_and_never_overlap(seed):
    rng = np.random.default_rng(seed)
    places = rng.uniform(0, 360, 2) + rng.normal(0, 10 * (seed % 5), (seed % 14 + 1, 2))
    boxes = place_labels(places.clip(0, 360).tolist(), rng.uniform(40, 220, len(places)).tolist(), 25, (360, 360))
    assert all(min(box) > -1e-6 and max(box) < 360.001 for box in boxes)
    for a, b in itertools.combinations(boxes, 2):
        assert min(a[2], b[2]) - max(a[0], b[0]) < 1e-6 or min(a[3], b[3]) - max(a[1], b[1]) < 1e-6


def test_a_note_stays_text_however_long(advisor):
    pieces = list(highlighted(advisor.ask("咳嗽[color=f00]&amp;" * 200, audience="practitioner")))
    assert "[color=f00]" not in "".join(pieces) and "".join(pieces).count("&bl;") == 200 and len(pieces) > 8


def test_every_point_is_drawn_and_every_pressable_one_can_be_found_by_touch():
    for point in ATLAS.points.values():
        assert drawing_of(point.id) not in map(drawings().get, BODY)
        assert not point.meridian or any(point.id in drawings()[view].places for view in BODY)
        if "no-pressing" not in point.cautions:
            zh, en = (Wording(ATLAS, language).touch(point.id) for language in ("zh", "en"))
            assert zh and en and "寸" not in zh and " cun" not in en and "needl" not in en


def test_a_patient_cannot_browse_to_a_point_that_is_not_for_pressing():
    for audience, shown in (("patient", False), ("practitioner", True)):
        browser = Browser(Wording(ATLAS, "en"), audience)
        browser.search("ST9")
        assert bool(browser.found) == shown
        browser.open("ST")
        assert ("ST9" in {mark.point for mark in browser.scene().marks}) == shown


def test_each_word_of_the_app_has_both_languages():
    for entry in tomllib.loads((LANGUAGE / "app.toml").read_text(encoding="utf-8")).values():
        assert entry.keys() == {"zh", "en"} and entry["zh"].count("{") == entry["en"].count("{")

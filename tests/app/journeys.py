"""Kivy allows one window a process, so each journey runs in its own: journeys.py NAME LANGUAGE APP-OPTIONS..."""

import argparse
import itertools
import math
import sys
import zipfile
from pathlib import Path

from acuedge_app import cli
from acuedge_assets import SAMPLE_EAR

SAYS = {
    "zh": {
        "tap": "失眠",
        "urgent": "胸口剧痛，喘不上气",
        "note": "失眠多梦3月余，心悸，无发热。十年前曾胸痛。舌淡红，苔薄白，脉细。[b]",
    },
    "en": {
        "tap": "insomnia",
        "urgent": "crushing chest pain",
        "note": "Insomnia and palpitations for 3 months, denies fever. Chest pain ten years ago. Pale tongue. [b]",
    },
}
LABEL = "=王玥 [i]O'Neil"


def apart(boxes):
    pairs = itertools.combinations(boxes, 2)
    return all(min(a[2], b[2]) - max(a[0], b[0]) < 0.01 or min(a[3], b[3]) - max(a[1], b[1]) < 0.01 for a, b in pairs)


def start(user, role):
    yield from user.settle()
    yield from user.tap({"zh": "中文", "en": "English"}[LANGUAGE])
    assert user.sees(user.app.say("it-is-not"))
    yield from user.look("00-welcome")
    yield from user.press(f"as-{role}")


def patient(user):
    app, cues = user.app, []
    app.device.cue = lambda name, play=app.device.cue: (cues.append(name), play(name))
    yield from start(user, "patient")
    yield from user.type(SAYS[LANGUAGE]["urgent"])
    yield from user.press("ask")
    assert user.sees(app.say("get-help")) and not user.sees(app.say("start-pressing"))
    yield from user.look("01-emergency")
    yield from user.press("start-again")
    yield from user.tap(SAYS[LANGUAGE]["tap"])
    yield from user.look("02-complaint")
    yield from user.press("ask")
    yield from user.look("03-pregnancy")
    yield from user.press("yes-or-maybe")
    assert user.sees(app.say("withheld-in-pregnancy")) and not user.sees(app.say("scan-ear"))
    yield from user.tap("←")
    yield from user.press("ask")
    yield from user.press("no")
    assert user.sees(app.say.meridian("HT")) and user.sees(app.say.touch("HT7"))
    yield from user.look("04-points")

    yield from user.press("scan-ear")
    yield from user.until(lambda: app.live.sight)
    yield from user.look("05-scan")
    yield from user.until(lambda: app.self_care.photo)
    assert cues[-2:] == ["hold", "captured"] and user.sees(app.say("left")) and app.live.sight is None
    yield from user.look("06-ear")
    figure = app.screen.viewer.figure
    assert len(figure.boxes) == 3 and apart(figure.boxes) and figure.scene.face == "←"
    before = math.dist(figure.to_screen((0, 0)), figure.to_screen((9, 9)))
    yield from user.pinch(figure.to_screen(figure.scene.marks[0].xy), 2)
    assert math.dist(figure.to_screen((0, 0)), figure.to_screen((9, 9))) > 1.8 * before and apart(figure.boxes)

    yield from user.press("start-pressing")
    assert user.sees(app.say.touch("ear:TF4")) and user.sees(app.say("press-ear"))
    yield from user.tap(app.say("start-timer", time="1:00"))
    yield from user.look("07-press-ear")
    app.screen.tick(60)
    assert cues[-1] == "time-up" and user.sees(app.say("step", number=2, count=6))
    for number in range(2, 7):
        if number == 4:
            yield from user.look("08-press-body")
        yield from user.settle()
        yield from user.press("next")
    yield from user.look("09-finished")
    yield from user.press("start-again")
    assert (app.self_care.text, app.self_care.photo) == ("", None)
    yield from user.press("look-up")
    yield from user.type("hegu")
    assert user.sees(app.say.touch("LI4"))
    yield from user.look("10-look-up")
    assert [path.name for path in app.device.folder.iterdir()] == ["settings.json"]


def without_camera(user):
    app = user.app
    yield from start(user, "patient")
    yield from user.tap(SAYS[LANGUAGE]["tap"])
    for key in ("ask", "no", "scan-ear"):
        yield from user.press(key)
    yield from user.until(lambda: user.sees(app.say("no-camera")))
    yield from user.look("11-no-camera")
    yield from user.press("from-gallery")
    yield from user.look("12-chooser")
    yield from user.choose_file(__file__, "open")
    assert user.sees(app.say("not-a-photo"))
    yield from user.look("13-message")
    yield from user.press("ok")
    yield from user.press("use-drawing")
    assert app.screen.viewer.figure.scene.drawn and len(app.screen.viewer.figure.boxes) == 3
    yield from user.look("14-drawing")
    yield from user.press("scan-again")
    yield from user.press("from-gallery")
    yield from user.choose_file(SAMPLE_EAR, "open")
    assert user.sees(app.say("left")) and not app.screen.viewer.figure.scene.drawn


def saved_as(user, key, name):
    yield from user.press(key)
    yield from user.choose_file(Path(name).resolve(), "save")
    yield from user.press("ok")


def practitioner(user):
    app, note = user.app, SAYS[LANGUAGE]["note"]
    yield from start(user, "practitioner")
    yield from user.type(note)
    yield from user.look("20-note")
    yield from user.press("read-note")
    assert user.sees("[s]") and user.sees("&bl;b&br;") and user.sees(app.say.meridian("HT"))
    yield from user.look("21-case")
    yield from user.press("dismiss")
    assert app.consultation.visit.dismissed == ("chest-pain",)
    yield from user.press("add")
    yield from user.look("22-evidence")
    yield from user.tap(app.say("plan", count="").strip())
    yield from user.tap("NADA")
    yield from user.type("point zero")
    yield from user.press("add")
    points, figure = app.consultation.visit.points, app.screen.ear.viewer.figure
    assert points[:2] == ("ear:AH6a", "ear:TF4") and points[5:] == ("HT7", "ear-eu:point-zero")
    yield from user.until(lambda: not figure.scene.drawn and figure.scene.marks)
    assert [mark.shape for mark in figure.scene.marks[:2]] == ["ring", "disc"] and apart(figure.boxes)
    assert all(user.sees(app.say(key)) for key in ("left", "map-chinese", "map-european"))
    yield from user.look("23-live")
    yield from user.type("[u]Mine", 1)
    yield from user.press("keep-protocol")
    assert user.sees("[u]Mine")

    yield from user.press("freeze")
    x, y = figure.to_screen(before := figure.scene.marks[1].xy)
    yield from user.drag((x, y), (x + 8, y))
    assert app.consultation.moved["ear:TF4"][0] > before[0] and figure.scene.marks[1].shape == "square"
    yield from user.look("24-correct")
    yield from user.press("save-correction")
    yield from user.press("ok")
    yield from user.tap(app.say("save"), -1)
    yield from user.type(LABEL)
    yield from user.press("treated-left")
    yield from user.press("save-visit")
    yield from user.look("25-save")
    yield from saved_as(user, "make-sheet", "sheet.pdf")
    yield from user.press("next-patient")
    assert not app.consultation.visit.points and not app.consultation.still and not user.sees(note[:4])

    yield from user.press("atlas")
    yield from user.look("26-ear-atlas")
    yield from user.tap("ST ")
    figure = app.screen.viewer.figure
    assert len(figure.scene.lines) > 30 and apart(figure.boxes)
    yield from user.look("27-meridian")
    place = figure.to_screen(next(mark.xy for mark in figure.scene.marks if mark.point == "ST32"))
    yield from user.drag(place, place)
    assert user.sees(app.atlas.points["ST32"].location[LANGUAGE])
    yield from user.type("肩井")
    assert user.sees(app.atlas.cautions["lung"].text[LANGUAGE])
    yield from user.look("28-point")

    yield from user.press("records")
    yield from user.type("o'neil")
    assert user.sees(LABEL)
    yield from user.look("29-records")
    for key, name in {"all": "backup.zip", "table": "visits.csv", "corrections": "corrections.zip"}.items():
        yield from saved_as(user, f"export-{key}", name)
    zipfile.ZipFile("corrections.zip").extractall("corrections")
    yield from user.press("delete-all")
    yield from user.press("delete")
    assert user.sees(app.say("no-visits")) and not app.database.path.exists()
    yield from user.press("restore")
    yield from user.choose_file(Path("backup.zip").resolve(), "open")
    assert user.sees(app.say("restored", count=3))
    yield from user.press("ok")
    yield from user.press("repeat")
    visit = app.consultation.visit
    assert (visit.patient, visit.points, visit.ear, visit.dismissed) == (LABEL, points, "right", ())
    yield from user.press("next-patient")
    assert user.sees(app.say("discard-visit"))


if __name__ == "__main__":
    name, LANGUAGE, *options = sys.argv[1:]
    cli.add_arguments(parser := argparse.ArgumentParser())
    built = cli.app_for(parser.parse_args(options))
    from driver import User

    User(built, ".").run(globals()[name])

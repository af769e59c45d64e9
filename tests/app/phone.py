"""Android's main.py, from the packaged tree, on a JVM with doubles: phone.py TREE PACKAGES CLASSES.

The double of LiteRT's Java interpreter runs the real models, in an interpreter that the app itself cannot import.
"""

import os
import sys
import threading
import time
from base64 import b64decode, b64encode
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
from ai_edge_litert.interpreter import Interpreter

tree, packages, os.environ["CLASSPATH"] = sys.argv[1:]
SAMPLE = Path(__file__).parents[2] / "assets/acuedge_assets/sample_ear.jpg"
HERE = str(Path(__file__).parent)
sys.path[:] = [
    tree,
    packages,
    HERE,
    *(each for each in sys.path if each.startswith(sys.base_prefix) and "-packages" not in each),
]
for name in [name for name in sys.modules if name.startswith("ai_edge_litert")]:
    del sys.modules[name]

from jnius import PythonJavaClass, autoclass, java_method  # noqa: E402

_planes = cv2.cvtColor(np.rot90(cv2.resize(cv2.imread(str(SAMPLE)), (480, 480)), 3).copy(), cv2.COLOR_BGR2YUV_I420)
FRAME = _planes[:480].tobytes() + _planes[480:].reshape(2, -1)[::-1].T.tobytes()
model = cache(Interpreter)


class Phone(PythonJavaClass):
    __javainterfaces__ = ("doubles/Host$Answerer",)
    __javacontext__ = "system"
    granted, showing, faulty, opened = False, False, False, 0
    notes, results, asked, listeners = [], {}, [], []

    @java_method("([Ljava/lang/String;)Ljava/lang/String;")
    def answer(self, question):
        answer = getattr(self, question[0])(*question[1:])
        return b64encode(answer).decode() if isinstance(answer, bytes) else str(answer)

    def keys(self, path):
        return " ".join(model(path).get_signature_list())

    def details(self, path, key, side):
        return getattr(model(path).get_signature_runner(key), f"get_{side}_details")()

    def names(self, path, key, side):
        return " ".join(self.details(path, key, side))

    def tensor(self, path, key, side, name):
        about = self.details(path, key, side)[name]
        return " ".join(map(str, [np.prod(about["shape"]) * about["dtype"]().itemsize, *about["shape"]]))

    def feed(self, path, key, name, data):
        about = self.details(path, key, "input")[name]
        value = np.frombuffer(b64decode(data), about["dtype"]).reshape(about["shape"])
        self.results[path] = model(path).get_signature_runner(key)(**{name: value})

    def result(self, path, name):
        faulty, self.faulty = self.faulty, False
        return self.results[path][name].tobytes() * (1 + faulty)  # too many bytes, for which Java throws

    def allowed(self):
        return self.granted

    def open(self):
        self.opened += 1
        return True

    def close(self):
        self.opened -= 1

    def frame(self):
        time.sleep(0.03)
        return (FRAME if self.showing else bytes(len(FRAME))) * self.granted

    def photo(self):
        return SAMPLE.read_bytes()

    def note(self, text):
        self.notes.append(text)

    def choose(self, result=-1):
        self.listeners[0](int(self.notes[-1].split()[-1]), result, autoclass("android.content.Intent")())


autoclass("doubles.Host").use(phone := Phone())
sys.modules["android"] = SimpleNamespace(
    activity=SimpleNamespace(bind=lambda on_activity_result: phone.listeners.append(on_activity_result))
)
sys.modules["android.permissions"] = SimpleNamespace(
    check_permission=lambda _: phone.granted, request_permissions=lambda _, answered: phone.asked.append(answered)
)


def answer_the_dialog(user, granted):
    user.app.dispatch("on_pause")
    phone.granted = granted
    phone.asked.pop()([], [granted])
    user.app.dispatch("on_resume")
    yield from user.settle()


def journey(user):
    app = user.app
    yield from user.settle()
    yield from user.tap("我自己使用")
    yield from user.type("最近睡不着")
    for key in ("ask", "no", "scan-ear"):
        yield from user.press(key)
    assert app.self_care.body_points[0] == "HT7"

    yield from answer_the_dialog(user, False)
    yield from user.until(lambda: user.sees(app.say("no-permission")))
    assert not phone.asked
    yield from user.press("try-camera")
    yield from answer_the_dialog(user, True)
    yield from user.until(lambda: app.live.sight)
    for _ in range(20):
        app.dispatch("on_pause")
        yield from user.until(lambda: not phone.opened)
        app.dispatch("on_resume")
        yield from user.until(lambda: app.live.sight)
    assert phone.opened == 1 and [each.name for each in threading.enumerate()].count("live view") == 1

    phone.faulty = True
    yield from user.until(lambda: not phone.faulty)
    phone.granted = False
    yield from user.until(lambda: user.sees(app.say("camera-stopped")))
    yield from user.press("from-gallery")
    phone.choose()
    yield from user.until(lambda: app.self_care.photo)
    app.self_care.photo, phone.granted, phone.showing = None, True, True
    yield from user.press("scan-again")
    yield from user.until(lambda: app.self_care.photo)
    assert app.self_care.photo.ear.side == "left" and phone.notes[-1] == "cue true"
    assert np.allclose(app.self_care.photo.ear.points["ear:TF4"].xy, np.array([363, 291]) * 0.6, atol=3)

    app.settings.role = "practitioner"
    app.home()
    yield from user.settle()
    yield from user.press("atlas")
    yield from user.type("hegu")
    yield from user.press("add")
    yield from user.press("visit")
    yield from user.tap(app.say("save"), -1)
    yield from user.type("王玥")
    for key in ("save-visit", "make-sheet"):
        yield from user.press(key)
    assert phone.notes[-1].startswith("create application/pdf")
    phone.choose()
    assert b64decode(phone.notes[-1].split()[1]).startswith(b"%PDF")
    yield from user.settle()
    for key in ("ok", "records", "restore"):
        yield from user.press(key)
    phone.choose()
    yield from user.until(lambda: user.sees("the file is gone"))
    assert Path("private/records.sqlite").exists()
    assert all(module.__file__.startswith(tree) for name, module in sys.modules.items() if name.startswith("acuedge"))


import main  # noqa: E402

built = main.build_app(main.Android(), {})
from driver import User  # noqa: E402

User(built).run(journey)
sys.stdout.flush()
os._exit(0)  # the JVM would wait for the live view's thread

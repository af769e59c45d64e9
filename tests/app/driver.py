"""Drives the real window with real touches. A journey is a generator, which yields to let frames pass."""

import sys
import time
import traceback
from pathlib import Path

from kivy.base import EventLoop
from kivy.clock import Clock
from kivy.core.window import Window
from kivy.input.motionevent import MotionEvent
from kivy.uix.behaviors import ButtonBehavior
from kivy.uix.label import Label
from kivy.uix.scrollview import ScrollView
from kivy.uix.textinput import TextInput
from PIL import Image


class Finger(MotionEvent):
    def __init__(self, position):
        super().__init__("test", id(self), position, is_touch=True, type_id="touch")

    def depack(self, position):
        self.sx, self.sy, self.profile = position[0] / (Window.width - 1), position[1] / (Window.height - 1), ["pos"]
        super().depack(position)

    def send(self, kind, position=None):
        if position:
            self.move(position)
        EventLoop.post_dispatch_input(kind, self)


class User:
    def __init__(self, app, pictures=None):
        self.app, self.pictures = app, pictures

    def run(self, journey):
        def step(_):
            try:
                next(steps)
            except StopIteration:
                print("journey finished")
                self.app.stop()
            except BaseException:
                traceback.print_exc()
                print(*self.texts(), sep=" | ", file=sys.stderr)
                self.app.stop()
            else:
                Clock.schedule_once(step)

        steps = journey(self)
        Clock.schedule_once(step, 0.1)
        self.app.run()

    def widgets(self, kind):
        """Those of the dialog on top, or else of the screen."""
        return [each for each in Window.children[0].walk(restrict=True) if isinstance(each, kind)]

    def texts(self):
        return [label.text.replace("\u00a0", " ") for label in self.widgets(Label)]

    def sees(self, text):
        return any(text in each for each in self.texts())

    def settle(self, seconds=0.12):
        end = time.monotonic() + seconds
        yield from [None] * 3
        yield from self.until(lambda: time.monotonic() > end)

    def until(self, done):
        deadline = time.monotonic() + 60
        while not done():
            assert time.monotonic() < deadline, "it never happened"
            yield

    def press(self, key, nth=0):
        yield from self.tap(self.app.say(key), nth)

    def tap(self, text, nth=0):
        yield from [None] * 2
        buttons = self.widgets(ButtonBehavior)
        button = [each for each in buttons if each.text.replace("\u00a0", " ").startswith(text)][nth]
        assert min(button.size) >= 48, text
        for view in self.widgets(ScrollView):
            if button in view.walk(restrict=True) and (view.children[0].height > view.height or not view.do_scroll_y):
                view.scroll_to(button, animate=False)
                yield from self.settle()
        place = button.to_window(*button.center)
        assert 0 < place[0] < Window.width and 0 < place[1] < Window.height, text
        yield from self.drag(place, place)

    def drag(self, start, end):
        (finger := Finger(start)).send("begin")
        yield
        if end != start:
            finger.send("update", end)
            yield
        finger.send("end")
        yield from self.settle(0.3)

    def pinch(self, centre, factor):
        still, moving = Finger(centre), Finger((centre[0] + 30, centre[1]))
        still.send("begin"), moving.send("begin")
        moving.send("update", (centre[0] + 30 * factor, centre[1]))
        still.send("end"), moving.send("end")
        yield from self.settle()

    def type(self, text, nth=0):
        field = self.widgets(TextInput)[nth]
        assert field.input_type == "text"
        field.text = ""
        field.insert_text(text)
        yield from self.settle()

    def choose_file(self, path, verb):
        yield from self.type(str(path))
        yield from self.press(verb)

    def look(self, name):
        """Keeps a picture of the screen, once no text runs off its sides."""
        yield from self.settle()
        for label in self.widgets(Label):
            if label.text and not any(
                not view.do_scroll_y and label in view.walk(True) for view in self.widgets(ScrollView)
            ):
                assert -1 <= label.to_window(*label.pos)[0] <= Window.width - label.width + 1, label.text
        if self.pictures:
            from kivy.graphics.opengl import GL_RGBA, GL_UNSIGNED_BYTE, glReadPixels

            Window.dispatch("on_draw")
            pixels = glReadPixels(0, 0, *Window.size, GL_RGBA, GL_UNSIGNED_BYTE)
            picture = Image.frombytes("RGBA", Window.size, pixels).transpose(Image.Transpose.FLIP_TOP_BOTTOM)
            picture.convert("RGB").save(Path(self.pictures, f"{name}.png"))

"""The app: its state, and the screen that is showing."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from kivy.app import App
from kivy.base import ExceptionHandler, ExceptionManager
from kivy.clock import Clock, mainthread
from kivy.core.text import DEFAULT_FONT, LabelBase
from kivy.core.window import Window
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.modalview import ModalView
from kivy.utils import get_color_from_hex

from acuedge.ear.image import load_photo
from acuedge.ear.tracker import EarTracker
from acuedge.errors import AcuedgeError, InputError
from acuedge.text.advisor import Advisor
from acuedge_app.devices import Device
from acuedge_app.state.consultation import Consultation
from acuedge_app.state.live import LiveView, Sight, shrunk
from acuedge_app.state.self_care import SelfCare
from acuedge_app.state.settings import Settings
from acuedge_app.state.wording import Wording
from acuedge_app.store.database import Database
from acuedge_app.store.records import Visit
from acuedge_app.ui import theme
from acuedge_app.ui.atlas import AtlasScreen
from acuedge_app.ui.layout import Screen, dialog
from acuedge_app.ui.patient import Complaint
from acuedge_app.ui.records import Records
from acuedge_app.ui.visit import VisitScreen
from acuedge_app.ui.welcome import Welcome
from acuedge_app.ui.widgets import filled
from acuedge_assets import FONT

_BACK_KEY = 27
_ANOTHER_USE = 30 * 60  # seconds away, after which a patient is asked everything again


class AcuedgeApp(App, ExceptionHandler):
    title = "acuedge"

    def __init__(self, device: Device, advisor: Advisor, tracker: EarTracker) -> None:
        super().__init__()
        self.device, self.advisor, self.atlas, self._locator = device, advisor, advisor.atlas, tracker.locator
        self.live, self.database = LiveView(tracker), Database(device.folder)
        self.settings = Settings.read(device.folder, device.language)
        self.self_care, self.consultation = SelfCare(advisor), Consultation(advisor)
        self.say = Wording(self.atlas, self.settings.language)
        self.front, self._paused, self._left = True, False, time.time()
        self.places = {"visit": VisitScreen, "atlas": AtlasScreen, "records": Records, "settings": Welcome}

    def build(self) -> BoxLayout:
        LabelBase.register(DEFAULT_FONT, str(FONT))
        Window.clearcolor, Window.softinput_mode = get_color_from_hex(theme.PAPER), "below_target"
        Window.bind(on_keyboard=self._key, on_request_close=self._closing)
        ExceptionManager.add_handler(self)
        return BoxLayout()

    def on_start(self) -> None:
        self.home()
        Clock.schedule_interval(lambda elapsed: self.screen.tick(elapsed), 0)

    def home(self) -> None:
        self.front = self.settings.role != "practitioner"
        self.show({None: Welcome, "patient": Complaint, "practitioner": VisitScreen}[self.settings.role])

    def start_again(self) -> None:
        self.self_care = SelfCare(self.advisor)
        self.home()

    def next_patient(self, earlier: Visit | None = None, repeat: bool = True) -> None:
        """Clears the desk; then repeats an earlier visit, or opens it."""

        def begin() -> None:
            self.consultation = Consultation.of(self.advisor, earlier, repeat)
            self.show(VisitScreen, "plan" if earlier and repeat else "case")

        if self.consultation.unsaved:
            self.confirm(self.say("discard-visit"), self.say("clear"), begin)
        else:
            begin()

    @property
    def covered(self) -> bool:
        """Whether a dialog lies over the screen."""
        return any(isinstance(child, ModalView) for child in Window.children)

    def show(self, screen: Callable[..., Screen], *arguments: Any) -> None:
        Window.release_all_keyboards()
        self.screen: Screen = screen(self, *arguments)
        filled(self.root, [self.screen])
        self.use_camera()

    def going(self, screen: Callable[..., Screen], *arguments: Any) -> Callable[[], None]:
        return partial(self.show, screen, *arguments)

    def use_camera(self) -> None:
        """Opens or closes it as the screen wants, asking for permission if need be."""
        self.live.rest()
        self.device.keep_awake(self.screen.watches)
        if self.screen.watches:
            self.device.ask_for_camera(mainthread(self._watch))

    def flip_camera(self) -> None:
        self.front = not self.front
        self.use_camera()

    def pick_photo(self, done: Callable[[Sight], object]) -> None:
        @mainthread
        def look(data: bytes) -> None:
            try:
                picture = shrunk(load_photo(data).pixels)
            except InputError:
                self.tell(self.say("not-a-photo"))
                return
            ear = next(iter(self._locator.locate(picture)), None)
            if not ear or ear.warnings:
                self.tell(" ".join(map(self.say, ear.warnings)) if ear else self.say("no-ear-in-photo"))
            else:
                done(Sight(picture, ear))

        self.device.open_file(True, look, self.fail)

    def save_file(self, name: str, data: bytes) -> None:
        self.device.save_file(name, data, mainthread(lambda: self.tell(self.say("saved"))), self.fail)

    def tell(self, text: str) -> None:
        dialog(text, (self.say("ok"), None, "primary"))

    def confirm(self, question: str, verb: str, action: Callable[[], object]) -> None:
        dialog(question, (self.say("cancel"), None, "plain"), (verb, action, "danger"))

    @mainthread
    def fail(self, error: Exception) -> None:
        self.tell(self.say("failed", cause=getattr(error, "strerror", None) or error))

    def handle_exception(self, error: BaseException) -> int:
        """Bad input, a full disk or damaged records give a message, and the app goes on."""
        if not isinstance(error, AcuedgeError | OSError):
            return int(ExceptionManager.RAISE)
        self.fail(error)
        return int(ExceptionManager.PASS)

    def on_pause(self) -> bool:
        self._paused, self._left = True, time.time()
        self.screen.pause()
        self.live.rest()
        return True

    def on_resume(self) -> None:
        """It does not ask for permission again: the dialog itself pauses the app."""
        self._paused = False
        if self.settings.role == "patient" and time.time() - self._left > _ANOTHER_USE:
            self.start_again()
        self._watch()

    def on_stop(self) -> None:
        self.live.rest()

    def open_settings(self, *_: Any) -> None:
        """Kivy would show its own settings on F1."""

    def _watch(self) -> None:
        if self.screen.watches and not self._paused:
            self.live.watch(partial(self.device.frames, self.front))

    def _closing(self, *_: Any, **_source: Any) -> bool:
        if unsaved := self.consultation.unsaved:
            self.confirm(self.say("discard-visit"), self.say("clear"), self.stop)
        return unsaved

    def _key(self, _window: Any, key: int, *_: Any) -> bool:
        if key == _BACK_KEY and self.screen.back and not self.covered:
            self.screen.back()
            return True
        return False

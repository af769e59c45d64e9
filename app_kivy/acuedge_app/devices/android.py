"""Android, through pyjnius and the two Java classes in app_kivy/java. Import it on the main thread."""

import mimetypes
from collections.abc import Callable
from pathlib import Path
from typing import Any

from android import activity
from android.permissions import check_permission, request_permissions
from jnius import JavaException, autoclass

from acuedge_app.devices import Failed
from acuedge_app.devices.rotation import upright
from acuedge_app.devices.tones import RATE, samples
from acuedge_app.state.live import Frames

_Camera, _Phone = autoclass("org.acuedge.Camera"), autoclass("org.acuedge.Phone")
_CAMERA, _REQUEST = "android.permission.CAMERA", 4201


class Android:
    def __init__(self) -> None:
        self._activity = autoclass("org.kivy.android.PythonActivity").mActivity
        self._phone = _Phone(self._activity)
        self.folder, self.language = Path(self._phone.folder()), "zh" if self._phone.language() == "zh" else "en"
        self._waiting: tuple[Callable[[Any], None], Failed] | None = None
        activity.bind(on_activity_result=self._chosen)

    def ask_for_camera(self, answered: Callable[[], None]) -> None:
        if check_permission(_CAMERA):
            answered()
        else:
            request_permissions([_CAMERA], lambda *_: answered())

    def frames(self, front: bool) -> Frames:
        if not self._phone.mayUseCamera():
            raise PermissionError
        camera = _Camera(self._activity)
        try:
            if camera.open(front):
                while (data := camera.next()) is not None:
                    yield upright(data.tostring(), camera.width, camera.sensor, self._phone.rotation(), camera.front)
                raise OSError("the camera was taken away")
        finally:
            camera.close()

    def cue(self, name: str) -> None:
        self._phone.cue(samples(name), RATE, name in ("captured", "time-up"), pass_by_reference=False)

    def keep_awake(self, awake: bool) -> None:
        self._phone.keepAwake(awake)

    def open_file(self, photo: bool, done: Callable[[bytes], None], failed: Failed) -> None:
        """Android decodes a photo, since it knows HEIC."""
        read = self._phone.readPhoto if photo else self._phone.read
        self._waiting = lambda intent: done(read(intent).tostring()), failed
        self._phone.pick("image/*" if photo else "*/*", _REQUEST)

    def save_file(self, name: str, data: bytes, done: Callable[[], None], failed: Failed) -> None:
        def write(intent: Any) -> None:
            self._phone.write(intent, data, pass_by_reference=False)
            done()

        self._waiting = write, failed
        self._phone.create(name, mimetypes.guess_type(name)[0], _REQUEST)

    def _chosen(self, request: int, result: int, intent: Any) -> None:
        if request != _REQUEST or not self._waiting:
            return
        (finish, failed), self._waiting = self._waiting, None
        try:
            if result == -1 and intent is not None:  # Activity.RESULT_OK
                finish(intent)
        except JavaException as error:
            failed(OSError(error.innermessage))

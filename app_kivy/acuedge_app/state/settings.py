"""The choices that outlast a run. They hold nothing of anyone's health."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from acuedge.files import write_whole

LANGUAGES, ROLES = ("zh", "en"), ("patient", "practitioner")


@dataclass
class Settings:
    path: Path
    language: str
    role: str | None = None  # None until the first screen has been read

    @classmethod
    def read(cls, folder: Path, language: str) -> "Settings":
        settings = cls(folder / "settings.json", language)
        with suppress(OSError, ValueError, KeyError, TypeError):  # the first screen asks again
            stored = json.loads(settings.path.read_bytes())
            if stored["language"] in LANGUAGES and stored["role"] in ROLES:
                settings.language, settings.role = stored["language"], stored["role"]
        return settings

    def write(self) -> None:
        with suppress(OSError):  # a full disk must not keep anyone from the app
            write_whole(self.path, json.dumps({"language": self.language, "role": self.role}).encode())

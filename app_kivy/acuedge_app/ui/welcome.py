"""The first screen, which is also the settings: what the app is and is not, the language, and who uses it."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from acuedge_app.state.wording import Wording
from acuedge_app.ui import theme
from acuedge_app.ui.layout import Screen, narrow
from acuedge_app.ui.widgets import Child, Panel, Pill, Text, card, choice, column, heading, row

if TYPE_CHECKING:
    from acuedge_app.ui.app import AcuedgeApp


class Welcome(Screen):
    def __init__(self, app: "AcuedgeApp") -> None:
        super().__init__(app)
        roles = [
            Pill(self.say(f"as-{role}"), partial(self._use_as, role), kind)
            for role, kind in (("patient", "primary"), ("practitioner", "plain"))
        ]
        bar = self.bar(self.say("settings"), app.home) if app.settings.role else None
        self.add_widget(narrow(bar, Panel(self._about), column(*roles, padding=theme.GAP)))

    def _about(self) -> Iterator[Child]:
        say = self.say
        yield Text("acuedge", 32, theme.ACCENT)
        yield Text(say("tagline"), theme.HEADING)
        languages = {"zh": "中文", "en": "English"}
        yield row(*(choice(name, say.language == code, partial(self._speak, code)) for code, name in languages.items()))
        for title, text in (("what-it-is", "it-is"), ("what-it-is-not", "it-is-not"), ("privacy", "it-is-private")):
            yield card(heading(say(title)), Text(say(text)))

    def _speak(self, language: str) -> None:
        self.app.settings.language, self.app.say = language, Wording(self.app.atlas, language)
        self.app.settings.write()
        self.app.show(Welcome)

    def _use_as(self, role: str) -> None:
        self.app.settings.role = role
        self.app.settings.write()
        self.app.start_again()

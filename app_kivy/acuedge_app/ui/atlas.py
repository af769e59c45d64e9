"""Browsing the meridians and the ear on their drawings, and searching the points."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from kivy.clock import Clock
from kivy.metrics import dp
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.scrollview import ScrollView
from kivy.uix.widget import Widget

from acuedge.atlas import Point
from acuedge_app.state.browser import Browser
from acuedge_app.state.drawings import drawings
from acuedge_app.ui import theme
from acuedge_app.ui.layout import Screen, Split
from acuedge_app.ui.tabs import tabs
from acuedge_app.ui.viewer import Viewer
from acuedge_app.ui.widgets import (
    Child,
    Field,
    Panel,
    Pill,
    Text,
    card,
    choice,
    filled,
    flow,
    heading,
    row,
    small,
    stack,
)

if TYPE_CHECKING:
    from acuedge_app.ui.app import AcuedgeApp


class AtlasScreen(Screen):
    def __init__(self, app: "AcuedgeApp") -> None:
        super().__init__(app)
        say, self._audience = self.say, app.settings.role or "patient"
        self.browser, self.viewer, self._strip = Browser(say, self._audience), Viewer(say), _Strip()
        self._field, self._panel = Field("", say("search-prompt"), self._search), Panel(self._words)
        self.viewer.figure.tapped = partial(self._do, self.browser.select)
        top = self.bar(say("look-up"), app.home) if self._audience == "patient" else tabs(self, "atlas")
        self.back = app.home
        body = Split(stack(self._strip, self.viewer), self._panel, 1.7)
        filled(self, [top, row(self._field, padding=8), body])
        self._refresh(afresh=True)

    def _search(self, query: str) -> None:
        self._do(self.browser.search, query)

    def _do(self, action: Callable[[str], None], argument: str) -> None:
        before = self.browser.view
        action(argument)
        self._refresh(afresh=self.browser.view != before)

    def _refresh(self, afresh: bool) -> None:
        say, browser = self.say, self.browser
        self.viewer.figure.selected = browser.selected
        self.viewer.show(browser.scene(), drawings()[browser.view].title[say.language], afresh)
        views = {name: drawings()[name].title[say.language] for name in browser.views}
        filled(
            self._strip.content,
            [choice(t, v == browser.view, partial(self._do, browser.turn, v), True) for v, t in views.items()],
        )
        Clock.schedule_once(partial(self._strip.reveal, browser.views.index(browser.view)), 0.05)
        self._panel.refresh(from_top=True)

    def _words(self) -> Iterator[Child]:
        say, browser, atlas = self.say, self.browser, self.app.atlas
        if browser.selected:
            yield self._entry(atlas.points[browser.selected])
        if browser.query.strip():
            yield self._choices(browser.found) if browser.found else small(say("no-point"))
        names = {code: f"{code} {m.name[say.language]}" for code, m in atlas.meridians.items() if code != "NM"}
        groups = {"ear": say("ear-points"), **names}
        if not browser.selected and (meridian := atlas.meridians.get(browser.group)):
            yield card(Text(groups[browser.group], theme.HEADING), small(meridian.course[say.language], theme.INK))
        yield None if browser.selected or browser.query else small(say("tap-a-point"))
        yield heading(say("meridians"))
        yield flow(
            *(choice(t, g == browser.group, partial(self._do, browser.open, g), True) for g, t in groups.items())
        )
        if browser.group in atlas.meridians:
            yield from (heading(say("matches")), self._choices(browser.points))

    def _choices(self, points: list[Point]) -> Widget:
        select, selected = partial(partial, self._do, self.browser.select), self.browser.selected
        return flow(
            *(choice(self.say.coded(point.id), point.id == selected, select(point.id), True) for point in points)
        )

    def _entry(self, point: Point) -> Widget:
        say, atlas, work = self.say, self.app.atlas, self.app.consultation
        names = " · ".join(dict.fromkeys([point.name["zh"], point.pinyin, say.map_of(point.id)]))
        title: list[Child] = [Text(say.coded(point.id), theme.HEADING, theme.ACCENT)]
        if self._audience == "practitioner":
            title.append(
                Pill(
                    say("remove" if point.id in work.visit.points else "add"),
                    partial(self._do, work.toggle, point.id),
                    fit=True,
                )
            )
        where = say.touch(point.id) if self._audience == "patient" else point.location[say.language]
        listed = say("comma").join(term for term, _ in atlas.indications(point.id, say.language)[:10])
        cautions = [small(f"! {text}", theme.ALARM) for text in atlas.cautions_for(point, self._audience, say.language)]
        return card(
            row(*title),
            small(names),
            Text(where),
            *cautions,
            small(f"{say('listed-for')}: {listed}") if listed else None,
        )


class _Strip(ScrollView):
    """A row of buttons that slides sideways."""

    def __init__(self) -> None:
        super().__init__(do_scroll_y=False, size_hint_y=None, height=dp(theme.TOUCH + 8), bar_width=0)
        self.content = BoxLayout(size_hint_x=None, spacing=dp(8), padding=(dp(8), 0, dp(8), dp(8)))
        self.content.bind(minimum_width=self.content.setter("width"))
        self.add_widget(self.content)

    def reveal(self, index: int, _elapsed: float) -> None:
        if self.content.width > self.width and index < len(self.content.children):
            self.scroll_to(self.content.children[-1 - index], animate=False)

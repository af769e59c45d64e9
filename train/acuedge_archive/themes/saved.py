"""An archive's themes. The last that were found stay in its folder for the report, until the next build."""

import json
from collections.abc import Collection
from dataclasses import asdict
from typing import Any

from acuedge.files import write_whole
from acuedge.words import words
from acuedge_archive.archive import THEMES, Archive
from acuedge_archive.kinds import THEME_KINDS, kind_of
from acuedge_archive.themes.mining import Theme, Themes, find_themes


def themes_of(archive: Archive, kinds: Collection[str] = THEME_KINDS, first_only: bool = True, **limits: Any) -> Themes:
    """`limits` are those of `find_themes`."""
    visits = archive.visits(first_only)
    wanted = {feature for feature in {each for visit in visits for each in visit.features} if kind_of(feature) in kinds}
    return find_themes((wanted.intersection(visit.features) for visit in visits), **limits)


def limits_of(themes: Themes, language: str) -> list[str]:
    """What was searched, and all that was limited, in sentences."""
    say = words(language, "archive")
    lines = [
        say["themes-cross" if themes.cross else "themes-any"].format_map(vars(themes) | {"found": len(themes.themes)})
    ]
    lines += [say["too-large"].format(count=themes.too_large)] * bool(themes.too_large)
    lines += [say["raised"].format(size=size, least=least) for size, least in themes.raised.items()]
    return lines + [say["approximated"].format(count=themes.approximated)] * bool(themes.approximated)


def save_themes(archive: Archive, themes: Themes) -> None:
    write_whole(archive.folder / THEMES, json.dumps(asdict(themes), ensure_ascii=False).encode())


def saved_themes(archive: Archive) -> Themes | None:
    if not (path := archive.folder / THEMES).exists():
        return None
    with archive.intact(THEMES):
        stored = json.loads(path.read_bytes())
        themes = tuple(Theme(**each | {"items": tuple(each["items"])}) for each in stored["themes"])
        return Themes(**stored | {"themes": themes, "raised": {int(k): v for k, v in stored["raised"].items()}})

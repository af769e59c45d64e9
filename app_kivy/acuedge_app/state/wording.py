"""Everything that the app says, in one language."""

from collections.abc import Sequence
from functools import cache

from acuedge.atlas import Atlas
from acuedge.tables import read_table
from acuedge.text.results import Flag
from acuedge.text.safety import safety_rules
from acuedge.words import words
from acuedge_assets import ATLAS


class Wording:
    def __init__(self, atlas: Atlas, language: str) -> None:
        self.atlas, self.language = atlas, language
        self._words = words(language) | words(language, "app")

    def __call__(self, key: str, **values: object) -> str:
        return self._words[key].format(**values)

    def name(self, point: str) -> str:
        """A point that this release's atlas lacks keeps its id."""
        return self.atlas.points[point].name[self.language] if point in self.atlas.points else point

    def coded(self, point: str) -> str:
        return self.name(point) if point.startswith("ear-") else f"{point.removeprefix('ear:')} {self.name(point)}"

    def map_of(self, point: str) -> str:
        return self({"ear": "map-chinese", "ear-eu": "map-european"}.get(point.split(":")[0], "body"))

    def behind(self, points: Sequence[str]) -> str:
        """Names those that no view of the ear's front can show."""
        names = [self.name(p) for p in points if p in self.atlas.ear_points and self.atlas.points[p].region == "back"]
        return self("on-the-back", names=self("comma").join(names)) if names else ""

    def touch(self, point: str) -> str:
        """How to find it with a finger. Only a point that may be pressed has this."""
        return _touch()[point][self.language]

    def meridian(self, code: str) -> str:
        name = self.atlas.meridians[code].name[self.language]
        return self("meridian-named", name=name) if code not in ("NM", "CV", "GV") else name

    def advice(self, flag: Flag) -> str:
        rules = safety_rules()
        return (rules.red_flags | rules.notices)[flag.id].advice[self.language]


@cache
def _touch() -> dict[str, dict[str, str]]:
    return {row["id"]: row for row in read_table(ATLAS / "touch.tsv")}

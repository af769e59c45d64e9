import numpy as np
from fontTools.ttLib import TTFont

from acuedge.ear.overlay import draw_overlay
from acuedge_assets import FONT, ROOT


def test_only_the_points_asked_for_are_marked(locator, sample):
    (ear,) = locator.locate(sample)
    changed = (draw_overlay(sample, [ear], ["ear:TF4", "ear:P1"], "zh") != sample).any(axis=2)
    marked = [
        name for name in ("ear:TF4", "ear:CO15", "ear:LO5") if changed[tuple(map(round, ear.points[name].xy[::-1]))]
    ]
    assert marked == ["ear:TF4"]


def test_without_an_ear_nothing_is_drawn(sample):
    assert np.array_equal(draw_overlay(sample, []), sample)


def test_the_font_has_every_character_of_the_atlas_and_the_wording():
    shown = "".join(
        path.read_text(encoding="utf-8")
        for path in [*ROOT.glob("atlas/*.tsv"), *ROOT.glob("language/*.toml"), *ROOT.glob("*/*.svg")]
    )
    glyphs = TTFont(FONT).getBestCmap()
    assert {
        char for char in set(shown + "頭痛睡不著王玥堃←→↑↓●◆○■□－＋") if ord(char) not in glyphs and not char.isspace()
    } == set()

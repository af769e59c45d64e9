"""Cut the shipped font from Noto Sans CJK: python assets/make_font.py NotoSansCJK-Regular.ttc"""

import sys

from fontTools import subset
from fontTools.ttLib import TTCollection

from acuedge_assets import FONT, ROOT


def double_bytes(encoding: str, leads: range) -> str:
    return "".join(bytes([lead, trail]).decode(encoding, "ignore") for lead in leads for trail in range(0x40, 0xFF))


if __name__ == "__main__":
    font = next(font for font in TTCollection(sys.argv[1]) if font["name"].getDebugName(1) == "Noto Sans CJK SC")
    subsetter = subset.Subsetter(subset.Options(layout_features=[], hinting=False))
    subsetter.populate(
        text=double_bytes("gbk", range(0x81, 0xFF))  # traditional characters too, and the rare ones in people's names
        + "".join(map(chr, [*range(0x20, 0x250), *range(0x2010, 0x2030)]))
        + "".join(
            path.read_text(encoding="utf-8") for kind in ("tsv", "toml", "svg") for path in ROOT.rglob(f"*.{kind}")
        )
    )
    subsetter.subset(font)
    font.save(FONT)

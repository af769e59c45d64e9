"""The items of a cell that is a list, and which of them it denies."""

import re

from acuedge_archive.features.lexicon import lexicon

GONE = r" ?(?:[:(] ?(?:-|无|否认?|no|none|denie[sd])(?!\w)"
GONE += r"|已?(?:消失|[止愈除退瘥])|已[消平解]|阴性|ruled out|resolved|-free)"
_DENIAL = re.compile(r"(?:否认|没有|未见|排除|不伴|除外|(?:no|not|denie[sd]|negative for)\b)|[无未不](?:明显)?(.+)")
_ALL_CLEAR = re.compile(r"(?:均?正常|均?未见(?:明显)?异常|均?阴性|均?无异常)$")
_OUTSIDE = r"(?![^()]{0,40}\))"  # of brackets
_SENTENCES = re.compile(rf"[;。|!?\n]|\.(?!\d|x\d)|(?<![a-z]),(?!\d{{3}}){_OUTSIDE}")
_ITEMS = re.compile(rf"(?:、|(?<=[a-z]),){_OUTSIDE}|(?<=[^ -~]) +(?=[^ -~])")
_NUMBERING = re.compile(r"(?:^|(?<=[\s;,。]))\(?\d{1,2}[.、)](?!\d(?!型))")


def items(cell: str) -> list[str]:
    return [item for sentence in _sentences(cell) for item in sentence]


def affirmed_items(cell: str) -> list[str]:
    """A denial holds to the end of its list, and so does 正常 back to its start. 无汗 and 未分化癌 deny nothing."""
    found = []
    for sentence in _sentences(cell):
        for item in sentence if sentence and not _ALL_CLEAR.search(sentence[-1]) else ():
            denial = item not in lexicon().ordinary and _DENIAL.match(item)
            if denial and (not denial[1] or denial[1] in lexicon().ordinary):
                break
            if item in lexicon().ordinary or not re.search(rf"(?<=..){GONE}\)?$", item):
                found.append(item.removesuffix("(+)") if item[:-3] in lexicon().spellings("symptom") else item)
    return found


def _sentences(cell: str) -> list[list[str]]:
    sentences = (_ITEMS.split(sentence) for sentence in _SENTENCES.split(_NUMBERING.sub("\n", cell)))
    return [[item.strip(" :") for item in sentence if re.search(r"\w", item)] for sentence in sentences]

"""The herbs and points of a prescription, without doses and directions."""

import re
from functools import cache

from acuedge import Atlas
from acuedge_archive.features.lexicon import lexicon, occurrences

_BRACKETS = re.compile(r"[(\[【〔][^()\[\]【】〔〕\n]*[)\]】〕]")
_CODE = (
    r"ear(?:-eu)?:[\w-]+(?:,\d\w*)*|(?:ex-?[a-z]{1,2}|[a-z]{1,3})[ .-]?\d{1,2}(?:,\d[a-z]?(?!\d))*(?![\w.]*\d|[a-z])"
)
_NUMERAL = r"[一二三四五六七八九]?十[一二三四五六七八九]?|[一二三四五六七八九半两]"
_UNIT = r"毫升|毫克|分钟|小时|[两钱分厘克斤枚片个粒条只升合匙杯茎寸对张撮把段支袋包剂付帖贴壮次]"
_LATIN_UNIT = r"(?:grams?|mg|kg|ml|g|qian|liang|pcs|pieces?|slices?|cun|mins?|minutes?|doses?)(?![a-z])"
_DOSE = (
    rf"各?等分|各?(?:(?:{_NUMERAL})(?:{_UNIT})半?)+|各?钱半|适量|少许"
    rf"|[x×*各]? ?\d+(?:[./~-]\d+)* ?(?:{_UNIT}|{_LATIN_UNIT})|(?<![a-z\d])[x×*各]? ?\d+(?:[./~-]\d+)*"
)
_DIRECTIONS = (
    r"[先另包久]煎|后下|冲服|烊化|打碎|吞服|研末|兑服|每[日天周晚]\w*|[水酒]煎\w*|分\w*服|[温口内冷顿频]服|留针\w*|平补平泻|[补泻]法"
    r"|加减|加味|为引|[双左右患健两]侧|\b(?:bilateral(?:ly)?|left|right|each|daily|and)\b"
)
_ASIDE = re.compile(r"[又加方日共双左右各a-z]|[原前上]方|处方|取穴|[主配体]穴|针刺|体针|电针|艾?灸")
_EAR = re.compile(r"耳[穴针](?:贴压|压豆)?|\b(?:ear|auricular)(?: points?)?(?=:(?!\w)| )")
_PREPARED = re.compile(r"(?:.*[炒炙制拌浸][黑焦黄香炭]?)?[加焦煅煨炮酒醋盐蜜姜麸生鲜淡熟净真]{0,2}")
_SEPARATORS = re.compile(r"[^\w '-]|(?<![a-z]) | (?![a-z])|_")

atlas = cache(Atlas)


@cache
def _cutter() -> re.Pattern[str]:
    """Group 1 is a name that only looks as if it held a dose or a direction, and group 2 may be a point's code."""
    names = [*lexicon().spellings("herb"), *(point.name["zh"] for point in atlas().points.values())]
    kept = sorted({name for name in names if re.search(f"{_DOSE}|{_DIRECTIONS}|(?:{_NUMERAL}|各)$", name)}, key=len)
    return re.compile(rf"({'|'.join(map(re.escape, kept[::-1]))})|(?<![a-z])({_CODE})|{_DOSE}|{_DIRECTIONS}")


def prescribed(cell: str) -> list[str]:
    """Its terms. One that follows a word for the ear begins with `ear:`."""
    while _BRACKETS.search(cell):
        cell = _BRACKETS.sub("\n", cell)
    body, *ears = _EAR.split(cell)
    terms = _terms(body)
    for part in ears:
        terms += [f"ear:{term}" if point_named(term, True) and ":" not in term else term for term in _terms(part)]
    return terms


def _terms(text: str) -> list[str]:
    terms, start = [], 0
    while match := _next_cut(text, start):
        terms += _words(text[start : match.start()]) + ([match[2]] if match[2] else [])
        start = match.end()
    return terms + _words(text[start:])


def _next_cut(text: str, start: int) -> re.Match[str] | None:
    while (match := _cutter().search(text, start)) and (match[1] or (match[2] and not point_named(match[2], False))):
        start = match.end() if match[1] else match.start() + 1
    return match


def _words(text: str) -> list[str]:
    words = (word.strip(" '-") for word in _SEPARATORS.split(text))
    return [word for word in words if word and not _ASIDE.fullmatch(word)]


@cache
def point_named(term: str, on_the_ear: bool) -> str | None:
    """Some names, such as 神门, are on the body and on the ear."""
    found = atlas().find(term) or (atlas().find(term[4:]) if term.startswith("ear:") else [])
    ear = [point for point in found if point.id in atlas().ear_points]
    return next((point.id for point in (ear if on_the_ear or term.startswith("ear:") else found)), None)


def prescribed_features(field: str, term: str, language: str) -> list[str]:
    """Names that run together are split. An unknown name is a feature of its own."""
    if features := _known(field, term, language):
        return features
    parts = term.split() if term.isascii() else [term[start:end] for start, end in occurrences(_Known(field), term)]
    known = [_known(field, part, language) for part in parts]
    if all(known) and "".join(parts) == term.replace(" ", ""):
        return [feature for features in known for feature in features]
    return [f"{'herb' if field == 'prescription' else 'point'}:{term}"]


def _known(field: str, term: str, language: str) -> list[str]:
    bare = [term[at:] for at in range(min(len(term), 9)) if _PREPARED.fullmatch(term, 0, at)]
    spellings = [*bare, *(each[:-1] for each in bare if each[-1] in "炭粉末片汁")]
    herbs = next(filter(None, (lexicon().features("herb", each, language) for each in spellings)), [])
    if herbs and field == "prescription":
        return herbs
    point = point_named(term, field == "ear_points") or point_named(
        re.sub("^(?:[左右双加灸刺]|针刺|艾灸)", "", term), False
    )
    by_name_alone = point in atlas().ear_points and not re.search(r"\d|:", term)
    return [f"point:{point}"] if point and not (field == "prescription" and by_name_alone) else herbs


class _Known:
    def __init__(self, field: str) -> None:
        self._field = field

    def __contains__(self, term: object) -> bool:
        return len(str(term)) <= 8 and bool(_known(self._field, str(term), "zh"))

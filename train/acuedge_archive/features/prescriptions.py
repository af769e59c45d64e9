"""The herbs and points of a prescription, without doses and directions."""

import re
from functools import cache

from acuedge import Atlas
from acuedge_archive.features.lexicon import lexicon, occurrences

PRESCRIBED = ("prescription", "points", "ear_points")  # the fields
_BRACKETS = re.compile(r"[(\[【〔]([^()\[\]【】〔〕\n]*)[)\]】〕]")
_CODE = (
    r"ear(?:-eu)?:[\w-]+(?:,\d\w*)*|(?:hx|lo|sf|tg|at)\d(?:,\di?)+"
    r"|(?:ex-?|(?:large|small|urinary|gall|triple|san) )?[a-z]{1,11}[ .-]?\d{1,2}(?!\.?\d|[a-z])"
)
_NUMERAL = r"[一二三四五六七八九]?十[一二三四五六七八九]?|[一二三四五六七八九半两]"
_UNIT = r"毫升|毫克|分钟|小时|[两钱分厘克斤枚片个粒条只升合匙杯茎寸对张撮把段支袋包剂付帖贴壮次]"
_LATIN_UNIT = r"(?:grams?|mg|kg|ml|g|qian|liang|pcs|pieces?|slices?|cun|mins?|minutes?|doses?|hz|days?|weeks?)(?![a-z])"
_DOSE = (
    rf"各?等分|各?(?:(?:{_NUMERAL})(?:{_UNIT})半?)+|各?钱半|适量|少许"
    rf"|[x×*各]? ?\d+(?:[./~-]\d+)* ?(?:{_UNIT}|{_LATIN_UNIT})|(?<![a-z\d])[x×*各]? ?\d+(?:[./~-]\d+)*"
)
_DIRECTIONS = (
    r"[先另包久]煎|后下|冲服|烊化|打碎|吞服|研末|兑服|(?:每[日天周晚]|[水酒]煎|早晚|饭[前后]|留针)\w*|分\w*服|[温口内冷顿频]服"
    r"|平补平泻|[补泻]法|加减|加味|为引|[双左右患健两]侧|守?[原前上]方|(?:配方)?颗粒剂?|温?针[灸刺]|电针|艾灸|拔罐|[主配体取]穴|体针|处方"
    r"|\b(?:bilat(?:eral(?:ly)?)?|left|right|each|daily|and|plus|with|used|needled|body|moxa|e-?stim|r[px]|[btq]i?d)\b"
)
_MORE = re.compile(rf" ?([,/&、-]) ?(\d{{1,2}})(?![\d.a-z]| ?(?:{_UNIT}|{_LATIN_UNIT}))")  # LI 4, 11 and BL23-25
_WITHHELD = re.compile(
    r"(?:禁[针灸用]|忌|不用|停用|勿|(?<!加)减|(?<!不)去(?![皮心核节芦毛油壳梢头足尖子刺]|白(?![芍术芷])))[^,;。\n加]*"
    r"|[\w-]+ not (?:needled|used)"
    r"|\b(?:avoid(?:ed)?|no|none|not|minus|without|omit(?:ted)?)\b(?:(?!plus|used|but)[^;\n])*"
)
_ASIDE = re.compile(r"[又加方日共双左右各包灸a-z]")
_EAR = re.compile(
    r"(?:耳[穴针](?:贴压|压豆)?|\b(?:ear|auricular)(?: points?)?(?=:(?!\w)| ))(.*?)(?=体[穴针]|\bbody\b|\Z)", re.S
)
_PREPARED = re.compile(r"(?:.*[炒炙制拌浸][黑焦黄香炭]?)?[加焦煅煨炮酒醋盐蜜姜麸生鲜淡熟净真]{0,2}")
_SEPARATORS = re.compile(r"[^\w '-]|(?<![a-z]) | (?![a-z])|_|(?<=\w\w)透(?=\w\w)")

atlas = cache(Atlas)


@cache
def _cutter() -> re.Pattern[str]:
    """Group 1 is a name that only looks as if it held a dose or a direction, and group 2 may be a point's code."""
    names = [*lexicon().spellings("herb"), *(point.name["zh"] for point in atlas().points.values())]
    kept = sorted({name for name in names if re.search(f"{_DOSE}|{_DIRECTIONS}|(?:{_NUMERAL}|各)$", name)}, key=len)
    return re.compile(rf"({'|'.join(map(re.escape, kept[::-1]))})|(?<![a-z])({_CODE})|{_DOSE}|{_DIRECTIONS}")


def prescribed(cell: str) -> list[str]:
    """Its terms. One that follows a word for the ear begins with `ear:`."""
    cell = re.sub(r"(\w+)\(耳穴?\)", r"耳\1", cell)
    while _BRACKETS.search(cell):
        cell = _BRACKETS.sub(_unbracketed, cell)
    terms = []
    for at, part in enumerate(_EAR.split(_WITHHELD.sub("\n", cell))):
        ear = at % 2
        terms += [
            f"ear:{each}" if ear and ":" not in each and point_named(each, True) else each for each in _terms(part)
        ]
    return terms


def _unbracketed(match: re.Match[str]) -> str:
    """Brackets hold doses and ways of preparing, unless they hold a list of known names."""
    terms = _terms(match[1])
    return f" \n{match[1]}\n " if len(terms) > 1 and all(_known("points", each, "zh") for each in terms) else " \n "


def _terms(text: str) -> list[str]:
    terms, start = [], 0
    while match := _next_cut(text, start):
        terms += _words(text[start : match.start()]) + ([match[2]] if match[2] else [])
        start = match.end()
        while match[2] and (more := _MORE.match(text, start)) and (code := re.fullmatch(r"(\D+)(\d+)", terms[-1])):
            numbers = range(int(code[2]) + 1 if more[1] == "-" else int(more[2]), int(more[2]) + 1)
            terms += [f"{code[1]}{number}" for number in numbers if point_named(f"{code[1]}{number}", False)]
            start = more.end()
    return terms + _words(text[start:])


def _next_cut(text: str, start: int) -> re.Match[str] | None:
    while (match := _cutter().search(text, start)) and (match[1] or (match[2] and not point_named(match[2], False))):
        start = match.end() if match[1] else match.start() + 1
    return match


def _words(text: str) -> list[str]:
    text = re.sub(
        r"\b(\w) +(\w)\b", lambda two: two[1] + two[2] if two[1] + two[2] in lexicon().ordinary else two[0], text
    )
    words = (word.strip(" '-") for word in _SEPARATORS.split(text))
    return [word for word in words if word and not _ASIDE.fullmatch(word)]


@cache
def point_named(term: str, on_the_ear: bool) -> str | None:
    """Some names, such as 神门, are on the body and on the ear."""
    found, bare = atlas().find(term), re.sub("^(?:ear:|耳)", "", term)
    if not found and bare != term:
        found, on_the_ear = atlas().find(bare), True
    return next((point.id for point in found if point.id in atlas().ear_points or not on_the_ear), None)


def prescribed_features(field: str, term: str, language: str) -> list[str]:
    """Names that run together are split. An unknown name is a feature of its own."""
    if features := _known(field, term, language):
        return features
    parts = [term[start:end] for start, end in occurrences(_Known(field), term)]
    known = [_known(field, part, language) for part in parts]
    if all(known) and "".join(parts).replace(" ", "") == term.replace(" ", ""):
        return [feature for features in known for feature in features]
    return [f"{'herb' if field == 'prescription' else 'point'}:{term}"]


def _known(field: str, term: str, language: str) -> list[str]:
    bare = [term[at:] for at in range(min(len(term), 9)) if _PREPARED.fullmatch(term, 0, at)]
    spellings = [*bare, *(each[:-1] for each in bare if each[-1] in "炭粉末片汁")]
    herbs = next(filter(None, (lexicon().features("herb", each, language) for each in spellings)), [])
    if herbs and field == "prescription":
        return herbs
    point = point_named(term, field == "ear_points") or point_named(re.sub("^[左右双加灸刺]", "", term), False)
    by_name_alone = point in atlas().ear_points and not re.search(r"\d|:|耳", term)
    return [f"point:{point}"] if point and not (field == "prescription" and by_name_alone) else herbs


class _Known:
    def __init__(self, field: str) -> None:
        self._field = field

    def __contains__(self, term: object) -> bool:
        return bool(_known(self._field, str(term), "zh"))

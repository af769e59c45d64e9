"""A duration's wording as a standard term: an ISO 8601 duration, or only its unit where the number is vague."""

import re

from acuedge.text.results import Term

# A unit's spellings, its ISO 8601 form, and its names
_UNITS = [
    (r"分钟|minutes?|mins?", "PT{}M", "分钟", "minute"),
    (r"小时|钟头|hours?|hrs?|h", "PT{}H", "小时", "hour"),
    (r"昼夜|[天日夜晚宿]|days?|nights?|d", "P{}D", "天", "day"),
    (r"周(?!年)|星期|礼拜|weeks?|wks?|w", "P{}W", "周", "week"),
    (r"月|months?|mos?|mths?", "P{}M", "个月", "month"),
    (r"周?年|载|years?|yrs?|y", "P{}Y", "年", "year"),
]
_UNIT = re.compile("(?<![a-z])(?:{})(?![a-z])".format("|".join(f"({spellings})" for spellings, *_ in _UNITS)))
_REWORDED = {
    "旬日": "旬",
    "一旬": "旬",
    "两旬": "二旬",
    "旬": "十天",
    "廿": "二十",
    "fortnight": "14 days",
    "a 14": "14",
}
_ONES = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_NUMBERS = {word: number for number, word in enumerate(f"{_ONES} eighteen nineteen".split(), 1)}
_NUMBERS |= {"a": 1, "an": 1, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50}
_DIGITS = dict(zip("一二三四五六七八九", range(1, 10), strict=True)) | {"两": 2, "俩": 2}
_TENS = re.compile("(?:(.)?百)?(?:(.)?十)?(.)?")
_HALF = re.compile("半|(?:and )?(?:an? )?half(?: an?)?")
_ROUGHLY = re.compile(r"[多余来近约+]|左右|over|about|almost|nearly|more than")


def duration_term(text: str, language: str) -> tuple[Term, ...]:
    """For a normalised wording. 3月余 is P3M, about 3 months; 多年 and "2-3 years" are both `years`."""
    for old, new in _REWORDED.items():
        text = text.replace(old, new)
    units = list(_UNIT.finditer(text))
    if not units or not units[0].lastindex:
        return ()
    index, before = units[0].lastindex - 1, text[: units[0].start()]
    after = text[units[0].end() : units[1].start() if units[1:] else None]
    number = _number(before, after)
    if number and number % 1 and index == len(_UNITS) - 1:
        number, index = round(number * 12), index - 1
    _, code, zh, en = _UNITS[index]
    if not number:
        return (Term(f"{en}s", f"数{zh}" if language == "zh" else f"some {en}s"),)
    rough = bool(units[1:] or _ROUGHLY.search(text))  # of 1年3个月, the first part stands
    names = {"zh": f"{'约' * rough}{number:g}{zh}", "en": f"{'about ' * rough}{number:g} {en}{'s' * (number != 1)}"}
    return (Term(code.format(f"{number:g}"), names[language]),)


def _number(before: str, after: str) -> float:
    """What stands before the unit, with any half on either side of it. Zero for a range, or for 数 or "several"."""
    half = 0.5 * bool(_HALF.search(before + " " + after))
    figure = _ROUGHLY.sub("", _HALF.sub("", re.sub("(?:the )?(?:past|last) ", "", before))).strip("个 -")
    if not figure:
        return half + after.startswith(("余", "许", "半"))  # 月余 is a month and more
    if re.fullmatch(r"\d{1,6}(?:\.\d+)?", figure):
        return float(figure) + half
    values = [_NUMBERS.get(word, 0) for word in re.split("[ -]", figure)]
    if all(values) and (len(values) == 1 or (len(values) == 2 and values[0] >= 20 > 10 > values[1])):
        return sum(values) + half
    if (parts := _TENS.fullmatch(figure)) and all(part in _DIGITS for part in parts.groups() if part):
        hundreds, tens = _DIGITS.get(parts[1], "百" in figure), _DIGITS.get(parts[2], "十" in figure)
        return 100 * hundreds + 10 * tens + _DIGITS.get(parts[3], 0) + half
    return 0

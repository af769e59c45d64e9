"""A column of dates in any usual spelling."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import date, datetime, timedelta

from dateutil import parser

from acuedge.errors import InputError
from acuedge.text.normalise import normalise

ORDERS = ("dmy", "mdy", "ymd")
_EXCEL_ZERO = date(1899, 12, 30)
_YEAR_FIRST = re.compile(
    r"(\d{4}) ?[-/.年 ] ?(\d\d?)(?!\d) ?(?:[-/.月 ] ?(\d\d?)(?!\d))?|(\d{4})(\d\d)(\d\d)|(\d\d)年(\d\d?)月(\d\d?)"
)
_UNORDERED = re.compile(r"(\d\d?)[-/. ](\d\d?)[-/. ](\d{4}|\d\d?)(?!\d)")
_WEEKDAY = re.compile(r"\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\W*|(?:星期|周)[一二三四五六日天]")
_NUMERALS = str.maketrans("〇零○一二三四五六七八九", "000123456789")


def read_dates(cells: Collection[str], order: str | None) -> dict[str, date | None]:
    """For each distinct cell. Dates such as 03/04/2021 take the one order in which the whole column makes sense."""
    plain = {cell: _in_digits(_WEEKDAY.sub("", normalise(cell))) for cell in dict.fromkeys(cells)}
    unordered = {cell: match.groups() for cell, text in plain.items() if (match := _UNORDERED.match(text))}
    readings = {
        each: {cell: _ordered(parts, each) for cell, parts in unordered.items()}
        for each in ([order] if order else ORDERS)
    }
    read = {each: sum(map(bool, dates.values())) for each, dates in readings.items()}
    best, *others = [each for each in read if read[each] == max(read.values())]
    for cell in unordered:
        if any(readings[other][cell] != readings[best][cell] for other in others):
            raise InputError(
                f"the date {cell!r} can be read in several orders; pass --dates {' or '.join([best, *others])}"
            )
    return {cell: readings[best][cell] if cell in unordered else _date(text) for cell, text in plain.items()}


def _in_digits(text: str) -> str:
    text = text.translate(_NUMERALS).strip()
    return re.sub(r"(\d?)十(\d?)", lambda tens: (tens[1] or "1") + (tens[2] or "0"), text)


def _ordered(parts: tuple[str, ...], order: str) -> date | None:
    return _valid(*(parts[order.index(letter)] for letter in "ymd"))


def _valid(year: str, month: str, day: str = "1") -> date | None:
    number = int(year)
    if len(year) == 2:
        number += 2000 if number <= date.today().year % 100 else 1900
    with suppress(ValueError):
        return date(number, int(month), int(day)) if len(year) > 1 else None
    return None


def _date(text: str) -> date | None:
    if match := _YEAR_FIRST.match(text):
        return _valid(*filter(None, match.groups()))
    if re.fullmatch(r"\d{4}年?", text):
        return _valid(text[:4], "1")
    if re.fullmatch(r"\d{6}", text):
        return _valid(text[:2], text[2:4], text[4:]) or _valid(text[:4], text[4:])
    if re.fullmatch(r"\d{5}(\.\d+)?", text):
        return _EXCEL_ZERO + timedelta(int(text[:5]))
    if re.fullmatch(r"\d{13}", text):  # milliseconds, as pandas writes JSON
        return date(1970, 1, 1) + timedelta(milliseconds=int(text))
    with suppress(ValueError, OverflowError):
        found = parser.parse(text, default=datetime(4, 1, 1), ignoretz=True).date()
        return found if found.year > 1000 else None
    return None

"""Telling patients apart, and taking what identifies people out of a visit's text."""

import re
from collections.abc import Sequence

from acuedge_archive.features.lexicon import lexicon

_IDENTIFIERS = re.compile(
    r"(?<![a-z0-9._+-])[a-z0-9._+-]+@[a-z0-9.-]+|\d{7,}x?|\d{3,4}[ -]\d{3,4}[ -]\d{4}"
    r"|(?:医师|医生|签名|姓名|联系人|家属) ?: ?\w{2,4}|\b(?:dr|mrs?|ms)\b\.? [a-z]+"
)


class Patients:
    """Numbers them in the order of the table: by id, or else by name and gender."""

    def __init__(self) -> None:
        self._by_id: dict[str, int] = {}
        self._by_name: dict[str, dict[str, int]] = {}
        self._identified: set[int] = set()
        self._count = 0

    def number(self, identifier: str, name: str, gender: str) -> int:
        identifier, name = re.sub(r"^0+(?=\d+$)", "", identifier), re.sub(r"\s", "", name)
        namesakes = self._by_name.setdefault(name, {}) if name else {}
        alike = next((number for each, number in namesakes.items() if each == gender or not (each and gender)), 0)
        number = self._by_id.get(identifier) or (0 if identifier and alike in self._identified else alike)
        if not number:
            number = self._count = self._count + 1
        if identifier:
            self._by_id[identifier] = number
            self._identified.add(number)
        namesakes[gender] = number
        return number


def secrets_in(cells: Sequence[str]) -> list[str]:
    """A small number would match a dose, and a patient called 白芷 must not take the herb with her."""
    parts = {part for cell in cells for part in (cell, cell.replace(" ", ""), *re.split(r"[ ,]+", cell))}
    long = (part for part in parts if len(part) >= (5 if part.isdecimal() else 3 if part.isascii() else 2))
    return sorted((part for part in long if part not in lexicon().ordinary), key=lambda part: (-len(part), part))


def scrubbed(cell: str, secrets: list[str]) -> str:
    cell = _IDENTIFIERS.sub("\n", cell)
    for secret in secrets:
        if secret in cell:
            edges = (r"(?<![a-z0-9])", r"(?![a-z0-9])") if secret.isascii() else ("", "")
            cell = re.sub(re.escape(secret).join(edges), "\n", cell)
    return cell

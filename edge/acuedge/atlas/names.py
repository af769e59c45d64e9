"""Looking entries up by any spelling: in any case, width, spacing or script, with or without tones."""

import re
from collections.abc import Iterable
from typing import Generic, TypeVar

from acuedge.text.normalise import normalise

Entry = TypeVar("Entry")


def key_of(name: str) -> str:
    return re.sub(r"[\s._'‐-―-]|(?<=[a-z\s._‐-―-])0+|(?<=..)穴$", "", normalise(name).replace("输", "俞"))


class Names(Generic[Entry]):
    def __init__(self, named: Iterable[tuple[Entry, Iterable[str]]]) -> None:
        """Entries come back in the order given."""
        self._index: dict[str, list[Entry]] = {}
        for entry, names in named:
            for key in {key_of(name) for name in names}:
                self._index.setdefault(key, []).append(entry)

    def exactly(self, key: str) -> list[Entry]:
        return self._index.get(key, [])

    def partly(self, key: str) -> list[Entry]:
        """Those with a longer name that holds `key`, the shortest names first."""
        longer = sorted(
            (name for name in self._index if key in name and key != name), key=lambda name: (len(name), name)
        )
        return [entry for name in longer for entry in self._index[name]]

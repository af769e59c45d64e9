"""The product's own wording, in Chinese and English: assets/acuedge_assets/language/words.toml and app.toml."""

import tomllib
from functools import cache

from acuedge_assets import LANGUAGE


@cache
def words(language: str, file: str = "words") -> dict[str, str]:
    entries = tomllib.loads((LANGUAGE / f"{file}.toml").read_text(encoding="utf-8"))
    return {key: entry[language] for key, entry in entries.items()}

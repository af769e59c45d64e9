"""Naming a text by its hash, which also settles its split."""

import hashlib


def text_id(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def lot(text: str, lots: int) -> int:
    return int(text_id(text), 16) % lots

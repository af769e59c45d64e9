"""Python's regular expressions, in the dialect that JavaScript (flag u), Java, ICU and PCRE share."""

import re

_WORD, _DIGIT = r"\p{L}\p{N}_", r"\p{Nd}"
_IN_CLASS = {r"\w": _WORD, r"\d": _DIGIT}
_ALONE = {
    r"\w": f"[{_WORD}]",
    r"\W": f"[^{_WORD}]",
    r"\d": _DIGIT,
    r"\D": f"[^{_DIGIT}]",
    r"[^\W\d]": f"(?:(?!{_DIGIT})[{_WORD}])",
    r"\b": f"(?:(?<=[{_WORD}])(?![{_WORD}])|(?<![{_WORD}])(?=[{_WORD}]))",
    "$": r"(?=\n?(?![\s\S]))",
    "(?s:.": r"(?:[\s\S]",
}
_PARTS = re.compile(r"\[(?:\\.|[^\]])+\]|\\.|\$|\(\?s:\.")


def portable(pattern: str) -> str:
    """Those engines disagree on what `\\w`, `\\d`, `\\b` and `$` mean, and JavaScript has no `(?s:`."""

    def spelt_out(match: re.Match[str]) -> str:
        if match[0] in _ALONE:
            return _ALONE[match[0]]
        return re.sub(r"\\.", lambda escape: _IN_CLASS.get(escape[0], escape[0]), match[0])

    result = _PARTS.sub(spelt_out, pattern)
    if other := re.search(r"\\[WDBAZ]|\(\?[a-zA-Z]", result):
        raise ValueError(f"a safety rule uses {other[0]} in a way that has no portable form")
    return result

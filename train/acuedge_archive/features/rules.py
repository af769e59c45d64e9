"""The structured and semi-structured fields: a cell's terms, and the features that a term first stands for."""

import re
from itertools import pairwise

from acuedge.text.terms import standard_terms
from acuedge_archive.features.lexicon import lexicon
from acuedge_archive.features.lists import affirmed_items, items
from acuedge_archive.features.prescriptions import PRESCRIBED, prescribed, prescribed_features

KIND_OF_FIELD = {
    **{same: same for same in ("gender", "age", "category", "disease", "tcm_disease", "pathogenesis", "therapy")},
    **{"symptoms": "symptom", "symptom_list": "symptom", "tongue": "tongue", "coating": "tongue", "pulse": "pulse"},
    **{"lab_tests": "lab_test", "prescription": "herb", "points": "point", "ear_points": "point"},
}
_DATE = re.compile(r"\d{4}[-/.年]\d\d?(?:[-/.月](?:\d\d?日?)?)?")
_GENDERS = {"男": "male", "女": "female"}
_COATING = re.compile(
    r"[少无]苔|苔[^舌质]+|[薄厚白黄灰黑腻腐剥]+苔$"
    r"|\b(?:(?!tongue (?!coat|fur))[a-z-]+ )*(?:coat(?:ing|ed)?|fur|moss)\b.*"
)
_MARKS = {
    "↑": r"↑|升高|偏高|增高|\b(?:high|raised|elevated)\b",
    "↓": r"↓|降低|偏低|减低|下降|\blow\b",
    "+": r"\+|阳性|\bpositive\b",
}
_CLEAR = re.compile(r"\(-\)|- *$|阴性|正常|未见|无(?:明显)?(?:异常|升高|降低)|不[高低]|\b(?:negative|normal)\b")


def terms_in(field: str, cell: str) -> list[str]:
    if field == "age":
        return _age(cell)
    if not re.search(r"[^\W\d_]", cell):  # a clinic's own codes
        return re.findall(r"\d+(?:\.\d+)?", cell)
    if field in PRESCRIBED:
        return prescribed(cell)
    if field in ("tongue", "coating"):
        return _with_organ([part for item in items(cell) for part in re.split(" with | w/ ", item)], field == "coating")
    if field == "lab_tests":
        return [term for item in affirmed_items(_DATE.sub("", cell)) for term in _tests(item)]
    return items(cell) if field == "pulse" else affirmed_items(cell)


def features_of(field: str, term: str, language: str) -> list[str]:
    """By mapping (大生地 is 生地黄) and splitting (脉弦滑 is two). An unknown term is a feature of its own."""
    kind = KIND_OF_FIELD[field]
    if field in PRESCRIBED:
        return prescribed_features(field, term, language)
    if kind == "gender":
        known = (pair for pair in _GENDERS.items() if term.rstrip("性") in (*pair, pair[1][0]))
        return [f"gender:{next((pair[language == 'en'] for pair in known), term)}"]
    if kind == "lab_test":
        name, mark = (term[:-1], term[-1]) if term[-1] in "↑↓+-" else (term, "")
        return [each + mark for each in lexicon().features(kind, name, language) or [f"{kind}:{name}"] if mark != "-"]
    if kind in ("tongue", "pulse"):
        return _qualities(kind, term, language) or [f"{kind}:{term}"] * (not re.search(r"[不无未]|\bnot?\b", term))
    return (kind != "symptom" and _named(kind, term, language)) or [
        f"{kind}:{term}"
    ]  # a symptom list is the clinic's own


def _named(kind: str, term: str, language: str) -> list[str]:
    for spelling in (term, term.removesuffix("证")):
        if exact := lexicon().features(kind, spelling, language):
            return exact
    parts = [term[start:end] for start, end in lexicon().within(kind, term)]
    whole = "".join(parts) == term.removesuffix("证")
    return [feature for part in parts for feature in lexicon().features(kind, part, language)] if whole else []


def _qualities(kind: str, term: str, language: str) -> list[str]:
    tongue, _, pulse = ("", "", term) if kind == "pulse" else re.sub("[络下]脉|脉络", "络", term).partition("脉")
    parts = {
        "tongue_body": _COATING.sub(",", tongue),
        "tongue_coating": ",".join(_COATING.findall(tongue)),
        "pulse": pulse,
    }
    return [
        f"{part.split('_')[0]}:{each.name}"
        for part in parts
        for each in standard_terms().of(part, parts[part], "", language)
    ]


def _with_organ(clauses: list[str], coating: bool) -> list[str]:
    """In 苔薄，黄 the second clause is the coating's too."""
    terms = []
    for clause in clauses:
        clause = re.sub(r"^([^/苔舌a-z]+)/(?=[^/苔a-z]+$)", r"舌\1苔", clause)  # 淡红/薄白
        if re.search(r"[舌质苔边尖齿裂瘀脉]|tongue|coat|fur|moss|tip|side|edge|mark|crack", clause):
            coating = not clause.isascii() and bool(re.search(r"苔[^舌质]*$", clause))
        elif coating:
            clause = f"{clause} coating" if clause.isascii() else f"苔{clause}"
        terms.append(clause)
    return terms


def _tests(clause: str) -> list[str]:
    """Each test's name, with an arrow or a plus if the cell marks it, or a minus if it was clear. Values go."""
    spans = lexicon().within("lab_test", clause)
    if not spans and (
        name := re.match(r"(?:[a-z]\d+|[^\d:(↑↓+<>=])+?(?= *(?:$|[\d:(↑↓+<>=示]|[阴阳]性|正常|未见))", clause)
    ):
        spans = [name.span()]
    terms = []
    for (start, end), (following, _) in pairwise([*spans, (len(clause), 0)]):
        rest = clause[end:following]
        mark = "-" if _CLEAR.search(rest) else next((mark for mark in _MARKS if re.search(_MARKS[mark], rest)), "")
        terms.append(clause[start:end].strip() + mark)
    return [term for term in terms if term]


def _age(cell: str) -> list[str]:
    """By decades. The dash is one that a spreadsheet does not read as a date."""
    if not (match := re.match(r"\D*(\d{1,3})(?!\d)(?:\.\d+)? ?(个?月|天|周(?!岁)|mo|days?|weeks?)?", cell)):
        return []
    decade = int(match[1]) // ((120 if match[2][-1] in "月o" else 1000) if match[2] else 10) * 10
    return [f"{decade}–{decade + 9}"] if decade <= 120 else []

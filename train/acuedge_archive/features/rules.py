"""The structured and semi-structured fields: a cell's terms, and the features that a term first stands for."""

import re
from itertools import pairwise

from acuedge.text.terms import standard_terms
from acuedge_archive.features.lexicon import lexicon
from acuedge_archive.features.prescriptions import prescribed, prescribed_features

KIND_OF_FIELD = {
    **{same: same for same in ("gender", "age", "category", "disease", "tcm_disease", "pathogenesis", "therapy")},
    **{"symptoms": "symptom", "symptom_list": "symptom", "tongue": "tongue", "coating": "tongue", "pulse": "pulse"},
    **{"lab_tests": "lab_test", "prescription": "herb", "points": "point", "ear_points": "point"},
}
_PRESCRIBED = ("prescription", "points", "ear_points")
_CLAUSES = re.compile(r"[;。、|!?\n]|,(?!\d{3})|\.(?!\d)|(?<=[^ -~]) +(?=[^ -~])")
_NUMBERING = re.compile(r"(?:^|(?<=[\s;,。]))\(?\d{1,2}[.、)](?!\d(?!型))")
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
_CLEAR = re.compile(r"\(-\)|- *$|阴性|正常|未见|无异常|\b(?:negative|normal)\b")
_DENIED = re.compile(r"否认|没有|未见|排除|不伴|除外|^[无未]|\b(?:no|not|without|denies|denied|negative for)\b")


def terms_in(field: str, cell: str) -> list[str]:
    if field == "age":
        return _age(cell)
    if not re.search(r"[^\W\d_]", cell):  # a clinic's own codes
        return re.findall(r"\d+(?:\.\d+)?", cell)
    if field in _PRESCRIBED:
        return prescribed(cell)
    clauses = [clause.strip(" :") for clause in _CLAUSES.split(_NUMBERING.sub("\n", cell))]
    clauses = [clause for clause in clauses if re.search(r"\w", clause)]
    if field in ("tongue", "coating"):
        return _with_organ([part for clause in clauses for part in clause.split(" with ")], field == "coating")
    return [term for clause in clauses for term in _tests(clause)] if field == "lab_tests" else clauses


def features_of(field: str, term: str, language: str) -> list[str]:
    """By mapping (大生地 is 生地黄) and splitting (脉弦滑 is two). An unknown term is a feature of its own."""
    kind = KIND_OF_FIELD[field]
    if field in _PRESCRIBED:
        return prescribed_features(field, term, language)
    if kind == "gender":
        known = (pair for pair in _GENDERS.items() if term.rstrip("性") in (*pair, pair[1][0]))
        return [f"gender:{next((pair[language == 'en'] for pair in known), term)}"]
    if kind == "lab_test":
        name, mark = (term[:-1], term[-1]) if term[-1] in "↑↓+-" else (term, "")
        return [each + mark for each in lexicon().features(kind, name, language) or [f"{kind}:{name}"] if mark != "-"]
    if kind == "symptom":  # a list is the clinic's own vocabulary
        return [f"{kind}:{term}"] if lexicon().features(kind, term, language) or not _DENIED.search(term) else []
    found = _qualities(kind, term, language) if kind in ("tongue", "pulse") else _named(kind, term, language)
    denied = _DENIED.search(term) or (kind in ("tongue", "pulse") and re.search("[不无未]", term))
    return found or ([] if denied else [f"{kind}:{term}"])


def _named(kind: str, term: str, language: str) -> list[str]:
    for spelling in (term, term.removesuffix("证")):
        if exact := lexicon().features(kind, spelling, language):
            return exact
    parts = [term[start:end] for start, end in lexicon().within(kind, term)]
    whole = "".join(parts) == term.removesuffix("证")
    return [feature for part in parts for feature in lexicon().features(kind, part, language)] if whole else []


def _qualities(kind: str, term: str, language: str) -> list[str]:
    parts = [("pulse", term)]
    if kind == "tongue":
        parts = [("tongue_body", _COATING.sub(",", term)), ("tongue_coating", ",".join(_COATING.findall(term)))]
    return [f"{kind}:{each.name}" for part, text in parts for each in standard_terms().of(part, text, "", language)]


def _with_organ(clauses: list[str], coating: bool) -> list[str]:
    """In 苔薄，黄 the second clause is the coating's too."""
    terms = []
    for clause in clauses:
        if re.search(r"[舌质苔边尖]|[齿裂瘀]|tongue|coat|fur|moss|tip|side|edge|mark|crack", clause):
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
        mark = next((mark for mark, words in _MARKS.items() if re.search(words, rest)), "-" * bool(_CLEAR.search(rest)))
        terms.append(clause[start:end].strip() + mark)
    return [term for term in terms if term]


def _age(cell: str) -> list[str]:
    """By decades. The dash is one that a spreadsheet does not read as a date."""
    if not (match := re.search(r"(\d{1,3})(?:\.\d+)? ?(个?月|天|周(?!岁)|mo|days?|weeks?)?", cell)):
        return []
    decade = int(match[1]) // ((120 if match[2][-1] in "月o" else 1000) if match[2] else 10) * 10
    return [f"{decade}–{decade + 9}"] if decade <= 120 else []

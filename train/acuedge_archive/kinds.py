"""The kinds of feature. A feature is written `kind:name`."""

SIGNS = ("symptom", "tongue", "pulse")
TREATMENTS = ("therapy", "herb", "point")
KINDS = (
    "gender",
    "age",
    "category",
    "disease",
    "tcm_disease",
    *SIGNS,
    "body_part",
    "lab_test",
    "pathogenesis",
    *TREATMENTS,
)
THEME_KINDS = (*SIGNS, "herb", "point")
BACKGROUND, UNSURE = "background", "unsure"  # kinds of term that give no feature


def kind_of(feature: str) -> str:
    return feature.partition(":")[0]

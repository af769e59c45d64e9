"""A feature's name for a person."""

from acuedge_archive.features.prescriptions import atlas


def label(feature: str, language: str) -> str:
    kind, name = feature.split(":", 1)
    point = atlas().points.get(name) if kind == "point" else None
    return f"{point.name[language]} {name}" if point else name

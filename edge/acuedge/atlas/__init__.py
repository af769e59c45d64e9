"""Meridians, points, conditions and protocols. The tables are in assets/acuedge_assets/atlas/."""

from acuedge.atlas.entries import Caution, Condition, Meridian, Pattern, Point, PointList
from acuedge.atlas.tables import Atlas

__all__ = ["Atlas", "Caution", "Condition", "Meridian", "Pattern", "Point", "PointList"]

"""Data that ships with acuedge: the atlas, the safety rules, the int8 models, a font and a sample ear."""

from pathlib import Path

ROOT = Path(__file__).parent
ARCHIVE = ROOT / "archive"
ATLAS = ROOT / "atlas"
DRAWINGS = ROOT / "drawings"
LANGUAGE = ROOT / "language"
MODELS = ROOT / "models"
OPEN_MODELS = ROOT / "open_models"  # an ear bundle that learnt from renders alone
CHECKPOINTS = ROOT.parent / "checkpoints"  # only in a checkout
FONT = ROOT / "font" / "AcuedgeSans.otf"
SAMPLE_EAR = ROOT / "sample_ear.jpg"

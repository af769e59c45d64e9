"""The papers' comparisons, each of which trains its own models."""

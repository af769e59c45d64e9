"""Checkpoints to bundles that have been checked."""

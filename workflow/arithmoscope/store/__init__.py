"""Checkpoints, datasets and their provenance."""

"""Figures of the modular study, drawn from finished datasets."""

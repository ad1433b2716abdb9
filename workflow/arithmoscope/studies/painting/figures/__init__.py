"""Figures of the painting study, drawn from finished datasets."""

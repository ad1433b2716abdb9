"""Figures and tables for a paper: redrawn at a width, with their data and a paragraph of methods."""

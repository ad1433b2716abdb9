"""Painting Arithmetic."""

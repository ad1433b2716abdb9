"""Numerics on plain arrays. Nothing here knows a model, a file or a setting."""

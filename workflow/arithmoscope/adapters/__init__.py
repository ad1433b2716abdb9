"""Converts PyTorch models, JAX models and saved files into Recordings."""

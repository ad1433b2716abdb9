"""The adapters that run a model: one for PyTorch, and one for JAX, which our own networks use too."""

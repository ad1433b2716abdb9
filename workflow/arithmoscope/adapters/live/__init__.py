"""Models that can be run: PyTorch modules, Equinox networks, and transformers rebuilt from their weights."""

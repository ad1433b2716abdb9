"""What the experiments measure on each network."""

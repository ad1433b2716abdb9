"""The config's sections for the papers' studies, the experiments and a user's sweeps."""

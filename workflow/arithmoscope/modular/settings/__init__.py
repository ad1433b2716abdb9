"""Settings of the modular study, one module a stage."""

"""Settings of the painting study, one module a stage."""

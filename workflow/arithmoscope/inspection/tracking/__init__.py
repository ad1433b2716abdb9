"""The checkpoints of one run, measured in order of step."""

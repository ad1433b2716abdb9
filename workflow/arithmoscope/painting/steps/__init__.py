"""What the painting study's own jobs do: load, call, save."""

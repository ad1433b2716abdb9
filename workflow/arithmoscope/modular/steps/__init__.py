"""What the modular study's own jobs do: load, call, save."""

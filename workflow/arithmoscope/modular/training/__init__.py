"""Training a modular network on a task."""

"""The painter, its parts, and how it is loaded and run."""

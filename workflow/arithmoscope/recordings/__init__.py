"""What a network did on every pair of a task, and the adapters that record it."""

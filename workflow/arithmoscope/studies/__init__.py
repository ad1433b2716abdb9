"""What the studies share: how one is listed, and how its modules are called."""

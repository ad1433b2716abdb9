"""A claim, its interval and its verdict."""

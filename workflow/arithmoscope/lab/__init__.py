"""The browser lab: its page, and what builds and serves it."""

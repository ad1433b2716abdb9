"""Python source files: what they do, what they import, and how a user's are run."""

"""From a user's config to checked settings."""

"""A user's own studies: any settings, crossed with seeds."""

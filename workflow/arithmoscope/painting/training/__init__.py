"""Training a painter, jointly or in phases."""

"""The Manifolds of Modular Addition."""

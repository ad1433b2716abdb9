"""The versions that a stored file records."""

import platform
from importlib.metadata import version

LIBRARIES = ("arithmoscope", "jax", "jaxlib", "equinox", "optax", "numpy", "scipy", "xarray", "ripser")


def library_versions() -> dict[str, str]:
    return {"python": platform.python_version(), **{name: version(name) for name in LIBRARIES}}

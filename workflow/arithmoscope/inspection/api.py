"""`inspect`, as both Python and the command line call it."""

import os
from typing import Any

import xarray as xr

from arithmoscope.errors import UserError
from arithmoscope.modular.settings.analysis import ClusterSettings
from arithmoscope.modular.settings.user_models import ReadingOptions
from arithmoscope.recordings.sources import opened


def inspect(
    source: Any,
    *,
    logits: Any = None,
    modulus: int | None = None,
    layout: str | None = None,
    position: int = ReadingOptions.position,
    layers: str | list[str] | tuple[str, ...] = (),
    smallest: int = ClusterSettings.smallest,
    live_threshold: float = ClusterSettings.live_threshold,
) -> xr.Dataset:
    """Measure a network for (a + b) mod n. docs/python.md lists what the dataset holds.

    `source` is a file, an array of pre-activations over the grid or a dict or list of them, a `Network`, or a
    JAX function of (a, b) that returns such arrays for one pair. The other arguments are the options of
    `arithmoscope inspect`; `logits` may also be an array.
    """
    if smallest < 1 or not 0 <= live_threshold < 1 or (modulus is not None and modulus < 2):
        raise UserError(
            "smallest must be at least 1, modulus at least 2, and live_threshold from 0 to under 1."
        )
    named = isinstance(logits, str | os.PathLike)
    chosen = (layers,) if isinstance(layers, str) else tuple(layers)
    reading = ReadingOptions(modulus, layout, position, chosen, str(logits) if named else None)
    found = opened(source, reading, None if named else logits)
    # Imported only now, so that a refusal does not wait for Ripser and persim to load.
    from arithmoscope.inspection.measure import measured

    return measured(found, ClusterSettings(live_threshold, smallest))

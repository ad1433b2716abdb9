"""`inspect`, as both Python and the command line call it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from arithmoscope.adapters.sources import record
from arithmoscope.errors import UserError
from arithmoscope.modular.settings.analysis import ClusterSettings
from arithmoscope.tasks.task import TaskLike

if TYPE_CHECKING:
    import xarray as xr


def inspect(
    source: Any,
    *,
    task: TaskLike | None = None,
    logits: Any = None,
    modulus: int | None = None,
    layout: str | None = None,
    position: int | None = None,
    layers: str | list[str] | tuple[str, ...] = (),
    first_class: int | None = None,
    tokens: str | Callable[..., Any] | None = None,
    activation: str | None = None,
    train: Any = None,
    gradients: bool = True,
    smallest: int = ClusterSettings.smallest,
    live_threshold: float = ClusterSettings.live_threshold,
) -> "xr.Dataset":
    """Measure a network with every instrument. docs/python.md lists what the dataset holds.

    Args:
        source: A `Recording`, or anything that `record` takes: a live model, weights, arrays or a file.
        task and the options up to gradients: How the source is read, as for `record`.
        smallest: The fewest live neurons in a cluster.
        live_threshold: A live neuron's standard deviation is over this share of its layer's largest.
    """
    settings = cluster_settings(smallest, live_threshold)
    recording = record(
        source,
        task=task,
        logits=logits,
        modulus=modulus,
        layout=layout,
        position=position,
        layers=layers,
        first_class=first_class,
        tokens=tokens,
        activation=activation,
        train=train,
        gradients=gradients,
    )
    # Imported only now, so that a refusal does not wait for xarray and Ripser to load.
    from arithmoscope.inspection.measure import measure_recording

    return measure_recording(recording, settings)


def cluster_settings(smallest: int, live_threshold: float) -> ClusterSettings:
    """The settings for clusters, once their values are checked."""
    if smallest < 1 or not 0 <= live_threshold < 1:
        raise UserError("smallest must be at least 1, and live_threshold from 0 to under 1.")
    return ClusterSettings(live_threshold, smallest)

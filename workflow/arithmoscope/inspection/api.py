"""`inspect`, as both Python and the command line call it."""

from typing import TYPE_CHECKING, Any

from arithmoscope.adapters.sources import read_source, recording_of
from arithmoscope.errors import UserError
from arithmoscope.modular.settings.analysis import ClusterSettings
from arithmoscope.recordings.model import NOT_EDITABLE, Model
from arithmoscope.tasks.task import TaskLike

if TYPE_CHECKING:
    import xarray as xr


def inspect(
    source: Any,
    *,
    task: TaskLike | None = None,
    gradients: bool = True,
    causal: bool = True,
    smallest: int = ClusterSettings.smallest,
    live_threshold: float = ClusterSettings.live_threshold,
    **options: Any,
) -> "xr.Dataset":
    """Measure a network with every instrument, and test the verdict. docs/python.md lists what it gives.

    Args:
        source: Anything that `record` takes: a live model, a `Model`, weights, arrays, a file or a
            `Recording`.
        task, gradients, options: How the source is read, as for `record`.
        causal: Whether the verdict is tested by intervention, where the source can be run.
        smallest: The fewest live neurons in a cluster.
        live_threshold: A live neuron's standard deviation is over this share of its layer's largest.
    """
    settings = cluster_settings(smallest, live_threshold)
    read = read_source(source, task=task, **options)
    recording = recording_of(read, gradients)
    # Imported only now, so that a refusal does not wait for xarray and Ripser to load.
    from arithmoscope.inspection.measure import measure_recording

    if not isinstance(read, Model):
        untested = "saved activations cannot be run"
    elif not read.program.is_editable:
        untested = NOT_EDITABLE.replace("it leaves", "the model leaves")
    elif not causal:
        untested = "the tests were turned off"
    else:
        return measure_recording(recording, settings, model=read)
    return measure_recording(recording, settings).assign_attrs(untested=untested)


def cluster_settings(smallest: int, live_threshold: float) -> ClusterSettings:
    """The settings for clusters, once their values are checked."""
    if smallest < 1 or not 0 <= live_threshold < 1:
        raise UserError("smallest must be at least 1, and live_threshold from 0 to under 1.")
    return ClusterSettings(live_threshold, smallest)

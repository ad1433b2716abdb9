"""The last recording of a user's own loop, from the checkpoint that the pipeline made of it."""

from dataclasses import replace

from arithmoscope.adapters.options import ReadingOptions
from arithmoscope.adapters.saved.arrays import record_arrays
from arithmoscope.adapters.saved.files import NamedArrays, SavedArray
from arithmoscope.errors import UserError
from arithmoscope.recordings.recording import Recording
from arithmoscope.store.checkpoints import Checkpoint
from arithmoscope.tasks.task import Task


def last_recording(checkpoint: Checkpoint) -> Recording:
    about = checkpoint.about
    if "failure" in about:
        raise UserError(f"The checkpoint holds no recording, because its training failed. {about['failure']}")
    task = Task(about["task"], checkpoint.arrays["task/table"], tuple(about["elements"]))
    task = replace(task, undefined=checkpoint.arrays.get("task/undefined"))
    arrays = NamedArrays({name: SavedArray(values) for name, values in checkpoint.under("recording").items()})
    return replace(
        record_arrays(arrays, ReadingOptions(modulus=task.order), task),
        step=int(checkpoint.arrays["history/step"][-1]),
        origins=tuple(about["origins"]),
        notes=tuple(about["notes"]),
        warnings=tuple(about["warnings"]),
    )

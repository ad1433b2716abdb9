"""From a model's raw outputs to logits over the task's elements, and to the task itself."""

from dataclasses import replace

import numpy as np
from jaxtyping import Float, Int

from arithmoscope.errors import UserError
from arithmoscope.recordings.recording import Recording
from arithmoscope.tasks.harmonics import find_harmonics
from arithmoscope.tasks.recognition import recognise
from arithmoscope.tasks.task import Task, task_of_order


def numeral_classes(
    outputs: Float[np.ndarray, "a b classes"], ids: Int[np.ndarray, " n"] | None, first: int | None
) -> Int[np.ndarray, " n"]:
    """Which classes are the n elements, where there are more, such as an equals sign.

    Unless the `first` is given, they are the n in a row that win, if that is so; or else the tokens `ids` of
    the numerals or the first n, whichever win more often.
    """
    n = len(outputs)
    answers = outputs.argmax(axis=-1)
    winners = np.unique(answers)
    if first is not None:
        if not 0 <= first <= outputs.shape[-1] - n:
            raise UserError(
                f"--first-class {first} leaves no room for {n} numerals among {outputs.shape[-1]} classes."
            )
        return first + np.arange(n)
    if len(winners) == n == np.ptp(winners) + 1:
        return winners
    if ids is None or not n < outputs.shape[-1] > ids.max():
        return np.arange(n)
    return max(ids, np.arange(n), key=lambda classes: int(np.isin(answers, classes).sum()))


def describe_classes(classes: Int[np.ndarray, " n"], count: int) -> list[str]:
    """A note of which of the `count` classes are the numerals, unless all of them are."""
    if count > len(classes):
        return [f"Classes {classes[0]} to {classes[-1]} of the {count} are the numerals."]
    return []


def undo_softmax(recording: Recording) -> Recording:
    """Replace probabilities by their logarithms, which are the logits but for a constant in each pair."""
    logits = recording.logits
    if logits is None or np.isin(logits, (0, 1)).all():
        return recording
    in_logs = logits.max() <= 0
    if not (in_logs or logits.min() >= 0):
        return recording
    if abs((np.exp(logits) if in_logs else logits).sum(axis=-1) - 1).max() > 1e-2:
        return recording
    warning = (
        "The outputs come from a softmax, so log-probabilities stand for the logits. That hides the "
        "readout and gradient symmetricity, and bends distance irrelevance. Leave the softmax out to measure "
        "those."
    )
    if not in_logs:
        logits = np.log(logits.astype(np.float32).clip(min=np.finfo(np.float32).tiny))
    return replace(
        recording, logits=logits, readout=None, gradient_cosines=None, warnings=(*recording.warnings, warning)
    )


def settle_task(
    task: Task | str | None, order: int, logits: np.ndarray | None
) -> tuple[Task, str, list[str]]:
    """The task; whether it was `given`, `recognised` or `assumed`; and any warning."""
    if task is not None or logits is None:
        return task_of_order(task, order), "assumed" if task is None else "given", []
    answers = logits.argmax(axis=-1)
    if known := recognise(answers):
        return known, "recognised", []
    warnings = []
    if find_harmonics(answers) is not None:
        warnings.append(
            "The model's answers are a group's table, in a numbering that is not known here. Give that table "
            "with --task."
        )
    return task_of_order(None, order), "assumed", warnings

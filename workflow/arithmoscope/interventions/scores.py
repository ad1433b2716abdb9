"""How well edited logits still answer, and how far their waves have turned."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Complex, Float

from arithmoscope.measures.logit_harmonics import offset_profile
from arithmoscope.measures.progress import cross_entropy
from arithmoscope.tasks.task import Task, harmonics_of

Logits = Float[np.ndarray, "a b classes"]


class Score(NamedTuple):
    accuracy: float = np.nan
    loss: float = np.nan


def score(logits: Logits, task: Task) -> Score:
    """Score the pairs of the task's group, which edits of its waves can reach, or else all defined pairs."""
    if task.harmonics:
        logits, answers = map(task.harmonics.order_by_position, (logits, task.table))
    else:
        logits, answers = logits[task.defined], task.table[task.defined]
    return Score(
        float((logits.argmax(axis=-1) == answers).mean()), float(cross_entropy(logits, answers).mean())
    )


def logit_waves(logits: Logits, task: Task) -> Complex[np.ndarray, " frequency"]:
    """Give the spectrum of the mean logit, as a function of the answer less the class."""
    harmonics = harmonics_of(task, cyclic=True)
    return np.fft.rfft(offset_profile(harmonics.order_by_position(logits)[..., harmonics.answers], harmonics))

"""What became of one painter of a sweep: its curves, and how well it answers."""

import numpy as np
import xarray as xr

from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.data.problem import Problem
from arithmoscope.painting.interpret.evaluation import evaluate, held_out_sample
from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.settings.analysis import PerformanceSettings
from arithmoscope.store.labelled import labelled


def analyse(
    model: Painter,
    untrained: Painter,
    history: dict[str, dict[str, np.ndarray]],
    validation_triples: int,
    data: PaintingData,
    performance_settings: PerformanceSettings,
) -> xr.Dataset:
    """Measure a painter's test accuracy before and after training, and join its stages' curves."""
    problem = Problem.of(model.settings)
    sample = held_out_sample(data, performance_settings.samples, problem=problem)
    targets = problem.targets(data.targets)
    after = float(evaluate(model, sample, targets).correct.mean())
    before = float(evaluate(untrained, sample, targets).correct.mean())
    starts = np.cumsum([0, *(stage["step"][-1] for stage in history.values())])
    steps = [start + stage["step"] for start, stage in zip(starts, history.values(), strict=False)]
    accuracy = np.concatenate([stage["accuracy"] for stage in history.values()])
    loss = np.concatenate([stage["loss"] for stage in history.values()])
    curves = {
        "validation_accuracy": labelled(
            "step",
            accuracy,
            "share right: of the symbols in phase 1, the slots in phase 2, and otherwise the answers",
        ),
        "held_out": labelled("", validation_triples, "triples that the validation accuracy is of"),
        "train_loss": labelled("step", loss, "the stage's loss, averaged since the last check"),
    }
    return xr.merge([xr.Dataset(curves, {"step": np.concatenate(steps)}), _ending(after, before, "trained")])


def if_failed() -> xr.Dataset:
    """The outcome of a painter whose training diverged."""
    return _ending(np.nan, np.nan, "diverged")


def _ending(accuracy: float, untrained: float, outcome: str) -> xr.Dataset:
    return xr.Dataset(
        {
            "final_test_accuracy": labelled("", accuracy, "test accuracy at the end", (0, 1)),
            "untrained_test_accuracy": labelled("", untrained, "test accuracy before training", (0, 1)),
            "outcome": labelled("", outcome, "trained or diverged"),
        }
    )

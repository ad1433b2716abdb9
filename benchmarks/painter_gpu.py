"""The paper's whole joint recipe on a GPU. It imports neither Snakemake, xarray nor netCDF4."""

import time

import jax

from arithmoscope.painting.data.prepare import prepare
from arithmoscope.painting.interpret.evaluation import evaluate, held_out_sample
from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.settings.data import DataSettings
from arithmoscope.painting.settings.model import PainterSettings
from arithmoscope.painting.settings.training import RECIPES, Schedule
from arithmoscope.painting.training.loop import train
from benchmarks.harness import Row

PAPERS_SECONDS = 300


def row(schedule: Schedule) -> Row:
    data = prepare(DataSettings())
    start = time.perf_counter()
    model, _ = train(Painter(PainterSettings(), jax.random.key(0)), data, schedule, "joint", seed=0)
    ours_s = time.perf_counter() - start
    ocr = evaluate(model, held_out_sample(data, 10_000), data.targets).correct.mean()
    note = f"{ocr:.2%} OCR; wall time with compilation; the baseline is the paper's own figure, on an A100"
    return Row("the painter by the paper's recipe", [(PAPERS_SECONDS, ours_s)], target=5, note=note)


def rows() -> list[Row]:
    """The row of the paper's recipe, or none on a CPU, where it would take an hour or two."""
    return [] if jax.default_backend() == "cpu" else [row(RECIPES["paper"].joint)]

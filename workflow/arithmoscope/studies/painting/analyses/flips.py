"""How often steering turns one operator's answer into another's (Section 7.6)."""

from collections.abc import Callable
from itertools import permutations

import numpy as np
import xarray as xr

from arithmoscope.measures.spectra import unit_length
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.data.task import OPERATOR_NAMES
from arithmoscope.painting.interpret.grids import (
    RESULT,
    differences,
    fused_grids,
    layer_outputs,
    matching_rows,
)
from arithmoscope.painting.interpret.ocr import Reader
from arithmoscope.painting.interpret.steering import operator_direction, steer
from arithmoscope.painting.models.painter import Painter, decoder_of
from arithmoscope.painting.settings.analysis import GridSettings, SteeringSettings
from arithmoscope.store.labelled import labelled

PAIRS = tuple(permutations(range(len(OPERATOR_NAMES)), 2))


def analyse(
    model: Painter,
    data: PaintingData,
    seed: int,
    grid_settings: GridSettings,
    steering_settings: SteeringSettings,
) -> xr.Dataset:
    t = layer_outputs(model, fused_grids(model, data, grid_settings.count))[-1]
    return sweep(Reader(decoder_of(model), data.targets), t, steering_settings, np.random.default_rng(seed))


def sweep(read: Callable, t: np.ndarray, settings: SteeringSettings, rng: np.random.Generator) -> xr.Dataset:
    """Steer each operator towards each other one, and count the answers that flip.

    `t` holds the trunk vectors of each grid. Rates are taken on each grid, and then averaged.
    """
    pairs = [
        xr.concat(_versions(read, t, pair, settings, rng), "version", data_vars="all", join="outer")
        for pair in PAIRS
    ]
    source, target = np.array(OPERATOR_NAMES)[np.transpose(PAIRS)]
    return xr.concat(pairs, "pair", data_vars="all").assign_coords(
        version=["as_published", "controlled"], source=("pair", source), target=("pair", target)
    )


def _versions(
    read: Callable, t: np.ndarray, pair: tuple[int, int], settings: SteeringSettings, rng: np.random.Generator
) -> list[xr.Dataset]:
    """The sweep for one pair of operators, as published and controlled.

    As published, a direction is scored on its own grid; controlled, on the next, where the results differ.
    Nothing fixes the scale of t, so the controlled λ counts in distances between the two operators' means.
    """
    cells = matching_rows(*pair)
    results = RESULT[cells]
    source_vectors = t[:, cells[0]]
    differ = results[0] != results[1]
    directions = np.array([operator_direction(grid, *pair) for grid in t])
    random = unit_length(rng.normal(size=directions.shape))
    distances = np.einsum("gu,gu->g", differences(t, *pair).mean(axis=1), directions)[:, None]

    def answers(grids: np.ndarray, along: np.ndarray, strengths: np.ndarray) -> np.ndarray:
        return np.array([steer(read, grid, v, strengths) for grid, v in zip(grids, along, strict=True)])

    strengths = np.linspace(0, settings.farthest, settings.steps + 1)
    fitted = answers(source_vectors, directions, strengths)
    by_chance = answers(source_vectors, random, strengths)
    published = _score_flips(results, strengths, fitted, fitted, by_chance)

    multiples = np.linspace(0, settings.farthest_multiple, settings.multiples + 1)
    same_grids = source_vectors[:, differ]
    next_grids = np.roll(source_vectors, -1, axis=0)[:, differ]
    fitted = answers(same_grids, distances * directions, multiples)
    held_out = answers(next_grids, distances * directions, multiples)
    by_chance = answers(next_grids, distances * random, multiples)
    controlled = _score_flips(results[:, differ], distances.mean() * multiples, fitted, held_out, by_chance)
    return [published, controlled]


def _score_flips(
    results: np.ndarray, strengths: np.ndarray, fitted: np.ndarray, scored: np.ndarray, random: np.ndarray
) -> xr.Dataset:
    """The rates at which steered answers become the target's, or stay the source's.

    Answers come by grid, λ and cell. Each grid's λ is the best for `fitted`, and is used for `scored`.
    """
    before, after = results
    choosing, flipped, by_chance = (
        100 * (answers == after).mean(axis=2) for answers in (fitted, scored, random)
    )
    at_chosen = np.take_along_axis(flipped, choosing.argmax(axis=1, keepdims=True), axis=1)
    constant = 100 * np.unique_counts(after).counts.max() / len(after)
    return xr.Dataset(
        {
            "strength": labelled("point", strengths, "λ, averaged over the grids"),
            "flipped": labelled("point", flipped.mean(axis=0), "answers that are the target's (%)"),
            "kept": labelled("point", 100 * (scored == before).mean(axis=(0, 2)), "the source's (%)"),
            "random": labelled("point", by_chance.mean(axis=0), "flips along a random direction (%)"),
            "rate": labelled("", at_chosen.mean(), "flips at the chosen λ (%)"),
            "random_rate": labelled(
                "", by_chance.max(axis=1).mean(), "flips at a random direction's best λ (%)"
            ),
            "constant_rate": labelled("", constant, "flips that the best constant answer scores (%)"),
        },
        {"point": np.arange(len(strengths))},
    )

"""How the trunk lays out operators and results (Section 5 and Appendix A.4)."""

from itertools import combinations

import numpy as np
import xarray as xr

from arithmoscope.measures.nulls import null_threshold
from arithmoscope.measures.ordering import centroid_distances, line_correlation, number_line
from arithmoscope.measures.pca import centre_points, principal_components
from arithmoscope.measures.spectra import singular_shares
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.data.task import OPERATOR_NAMES, OPERATORS
from arithmoscope.painting.interpret.grids import (
    OPERATOR,
    RESULT,
    differences,
    fused_grids,
    layer_outputs,
    with_trunk_of,
)
from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.settings.analysis import GridSettings, ShuffleSettings
from arithmoscope.store.labelled import labelled

PAIRS = tuple(combinations(range(len(OPERATORS)), 2))
OF_OPERATOR = np.arange(len(OPERATORS))[:, None] == OPERATOR
DIRECTIONS = 10


def analyse(
    model: Painter,
    untrained: Painter,
    data: PaintingData,
    seed: int,
    grid_settings: GridSettings,
    shuffle_settings: ShuffleSettings,
) -> xr.Dataset:
    fused = fused_grids(model, data, grid_settings.count)
    trunks = {"trained": model, "untrained": with_trunk_of(model, untrained)}
    measured = [
        measure(layer_outputs(painter, fused)[-1], shuffle_settings.tests, np.random.default_rng(seed))
        for painter in trunks.values()
    ]
    return xr.concat(measured, "trunk", data_vars="all").assign_coords(trunk=[*trunks])


def measure(t: np.ndarray, shuffles: int, rng: np.random.Generator) -> xr.Dataset:
    """The value lines, operator directions and number line of one trunk.

    `t` holds the trunk vectors of each grid. Every statistic is taken on each grid, and then averaged.
    """
    spaces = [principal_components(grid, DIRECTIONS) for grid in t]

    def value_lines(width: int) -> list[list[float]]:
        return [
            [line_correlation(space.scores[cells, :width], RESULT[cells]) for cells in OF_OPERATOR]
            for space in spaces
        ]

    lines = value_lines(2)
    wider = value_lines(DIRECTIONS)
    spectra = [
        [[singular_shares(shift(delta), DIRECTIONS) for delta in differences(t, *pair)] for pair in PAIRS]
        for shift in (np.asarray, centre_points)
    ]
    scopes = [np.full(len(RESULT), True), *OF_OPERATOR]
    number_lines = [number_line(t[:, cells], RESULT[cells], shuffles, rng) for cells in scopes]
    rho, nulls = zip(*number_lines, strict=True)
    distances = np.mean([centroid_distances(grid, RESULT) for grid in t], axis=0)
    return xr.Dataset(
        {
            "plane": labelled(
                "cell component", spaces[0].scores[:, :2], "principal components of the first grid"
            ),
            "plane_variance": labelled(
                "component", spaces[0].variance_ratio[:2], "their shares of the variance"
            ),
            "value_line": labelled(
                "operator", np.mean(lines, axis=0), "ρ of r and its best line in the plane"
            ),
            "wider_value_line": labelled("operator", np.mean(wider, axis=0), "the same in ten components"),
            "direction_share": labelled(
                "svd pair direction", np.mean(spectra, axis=2), "share of the differences along a direction"
            ),
            "centroid_distance": labelled(
                "result_pair", distances, "distance between two results' centroids"
            ),
            "number_line": labelled("scope", rho, "Spearman's ρ of centroids' distances and results' gaps"),
            "number_line_null": labelled(
                "scope", null_threshold(np.array(nulls)), "its 95th percentile with the centroids shuffled"
            ),
        },
        {
            "operator": [*OPERATOR_NAMES],
            "svd": ["uncentred", "centred"],
            "pair": [f"{OPERATORS[first]} to {OPERATORS[second]}" for first, second in PAIRS],
            "direction": np.arange(1, DIRECTIONS + 1),
            "scope": ["all", *OPERATOR_NAMES],
        },
    )

"""What each unit of the first Yat layer knows, and whether a formula says so (Section 6, A.2 and A.5)."""

import numpy as np
import xarray as xr

from arithmoscope.measures.information import corrected_u, theils_u
from arithmoscope.measures.nulls import null_threshold
from arithmoscope.painting.data import task
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.interpret.grids import EXPRESSIONS, RESULT, fused_grids, layer_outputs
from arithmoscope.painting.interpret.tagging import UNTAGGED
from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.settings.analysis import FormulaSettings, GridSettings, ShuffleSettings
from arithmoscope.store.labelled import labelled
from arithmoscope.studies.painting.analyses.formulas import formulas

LABELS = ("op", "a", "b", "r", *(f"mod_{modulus}" for modulus in task.MODULI))
MODULAR = slice(-len(task.MODULI), None)


def analyse(
    model: Painter,
    data: PaintingData,
    seed: int,
    prototypes: xr.Dataset,
    grid_settings: GridSettings,
    shuffle_settings: ShuffleSettings,
    formula_settings: FormulaSettings,
) -> xr.Dataset:
    y = layer_outputs(model, fused_grids(model, data, grid_settings.count))[0].astype(float)
    tags, ranks = prototypes["tag"].values, prototypes["rank"].values
    return xr.merge(
        [
            known_labels(y, tags, shuffle_settings, np.random.default_rng(seed)),
            formulas(y, tags, ranks, formula_settings, seed),
        ]
    )


def known_labels(
    y: np.ndarray, tags: np.ndarray, shuffles: ShuffleSettings, rng: np.random.Generator
) -> xr.Dataset:
    """Theil's U of each unit for each label, and whether the tagged units know the operator best.

    `y` holds the units' outputs on each grid. U is averaged over them before the best is picked.
    """
    labels = np.vstack([EXPRESSIONS.T[[1, 0, 2]], RESULT, task.modular_labels(RESULT).T[:-1]])
    sources = {"units": y, "noise": rng.normal(size=y.shape)}
    plain = [[theils_u(grid, labels) for grid in grids] for grids in sources.values()]
    corrected = [
        [corrected_u(grid, labels, shuffles.bias, rng) for grid in grids] for grids in sources.values()
    ]
    u = np.mean([plain, corrected], axis=2).swapaxes(2, 3)
    best = _best(u)
    tagged = tags != UNTAGGED
    knows_operator = best[:, 0, :, LABELS.index("op")]
    shuffled = rng.permuted(np.tile(tagged, (shuffles.tests, 1)), axis=1)
    null = knows_operator.astype(int) @ shuffled.T
    return xr.Dataset(
        {
            "u": labelled("version source unit label", u, "Theil's U (Eq. 9); controlled, less its bias"),
            "best": labelled("version source unit label", best, "whether the unit knows this label best"),
            "best_modulus": labelled(
                "version source unit modulus", _best(u[..., MODULAR]), "the same, of the moduli"
            ),
            "tag": labelled("unit", tags, "the unit's operator, from 0 to 3, or −1 if it has none"),
            "overlap": labelled(
                "version", (knows_operator & tagged).sum(axis=1), "tagged units that know op best"
            ),
            "overlap_mean": labelled("version", null.mean(axis=1), "its mean with the tags shuffled"),
            "overlap_threshold": labelled("version", null_threshold(null), "its 95th percentile then"),
        },
        {
            "version": ["as_published", "controlled"],
            "source": [*sources],
            "label": [*LABELS],
            "modulus": [*task.MODULI],
        },
    )


def _best(u: np.ndarray) -> np.ndarray:
    """Each unit's best label, one-hot along the last axis.

    A constant unit, whose U is 0 throughout, has none.
    """
    return np.eye(u.shape[-1], dtype=bool)[u.argmax(axis=-1)] & u.any(axis=-1, keepdims=True)

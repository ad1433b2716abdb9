"""Where each unit paints: from a zero baseline, and at the model's operating points (Section 6, Eq. 4)."""

import numpy as np
import xarray as xr

from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.data.task import OPERATOR_NAMES, SLOTS
from arithmoscope.painting.interpret.footprints import jacobian, slot_energy
from arithmoscope.painting.interpret.grids import OPERATOR, fused_grids, layer_outputs
from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.settings.analysis import FootprintSettings, GridSettings
from arithmoscope.store.labelled import labelled
from arithmoscope.studies.painting.analyses import footprints

SHOWN_DERIVATIVES = 12


def analyse(
    model: Painter,
    data: PaintingData,
    seed: int,
    prototypes: xr.Dataset,
    footprint_settings: FootprintSettings,
    grid_settings: GridSettings,
) -> xr.Dataset:
    y = layer_outputs(model, fused_grids(model, data, grid_settings.count))[0]
    operators = range(len(OPERATOR_NAMES))
    energy = np.array(
        [slot_energy(jacobian(model, y[:, op == OPERATOR].mean(axis=(0, 1)))) for op in operators]
    )
    tagged_energies = [energy[:, prototypes["tag"].values == op] for op in operators]
    no_units = np.full_like(energy[:, 0], np.nan)
    by_tag = [100 * of_tag.mean(axis=1) if of_tag.size else no_units for of_tag in tagged_energies]
    tag_sizes = [of_tag.shape[1] for of_tag in tagged_energies]
    overall = jacobian(model, y.mean(axis=(0, 1)))

    steepest = footprints.largest(overall, SHOWN_DERIVATIVES)
    derivatives = xr.Dataset(
        {
            "derivative": labelled(
                "steepest row column", overall[steepest], "∂image/∂t_u at the mean of all t"
            ),
            "derivative_unit": labelled("steepest", steepest, "the units with the largest derivatives"),
            "energy": labelled("tag point slot", by_tag, "mean Jacobian energy (%); NaN for an empty tag"),
            "energy_of_all": labelled("point slot", 100 * energy.mean(axis=1), "the same over all the units"),
            "tagged": labelled("tag", tag_sizes, "units with this tag"),
        },
        {"slot": [*SLOTS], "tag": [*OPERATOR_NAMES], "point": [*OPERATOR_NAMES]},
    )
    return footprints.analyse(model, seed, footprint_settings).assign(derivatives)

"""How far the operators have diverged at each stage of the network (Section 5.1)."""

import xarray as xr

from arithmoscope.measures.spectra import divergence
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.data.task import OPERATORS
from arithmoscope.painting.interpret.grids import fused_grids, layer_outputs, matching_rows, with_trunk_of
from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.settings.analysis import GridSettings
from arithmoscope.store.labelled import labelled


def analyse(
    model: Painter, untrained: Painter, data: PaintingData, grid_settings: GridSettings
) -> xr.Dataset:
    fused = fused_grids(model, data, grid_settings.count)[:, matching_rows(*range(len(OPERATORS)))]
    first_operand = fused[..., : model.settings.embedding]
    shares = []
    for painter in (model, with_trunk_of(model, untrained)):
        activations = (first_operand, fused, *layer_outputs(painter, fused))
        shares.append([[divergence(grid) for grid in stage] for stage in activations])
    stages = ["e_a", "fused", *(f"t_{layer + 1}" for layer in range(model.settings.depth))]
    return xr.Dataset(
        {"share": labelled("trunk stage grid", shares, "variance across operators over all the variance")},
        {"trunk": ["trained", "untrained"], "stage": stages},
    )

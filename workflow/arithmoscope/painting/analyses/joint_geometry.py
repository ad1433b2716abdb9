"""Section 5's geometry on the joint painter, since the paper does not say which painter it measures."""

import xarray as xr

from arithmoscope.painting.analyses import geometry
from arithmoscope.painting.data import PaintingData
from arithmoscope.painting.painter import Painter
from arithmoscope.painting.settings.analysis import GridSettings, ShuffleSettings


def analyse(
    model: Painter,
    untrained: Painter,
    data: PaintingData,
    seed: int,
    grid_settings: GridSettings,
    shuffle_settings: ShuffleSettings,
) -> xr.Dataset:
    return geometry.analyse(model, untrained, data, seed, grid_settings, shuffle_settings)

"""Section 5's geometry on the joint painter, since the paper does not say which painter it measures."""

import xarray as xr

from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.settings.analysis import GridSettings, ShuffleSettings
from arithmoscope.painting.study.analyses import geometry


def analyse(
    model: Painter,
    untrained: Painter,
    data: PaintingData,
    seed: int,
    grid_settings: GridSettings,
    shuffle_settings: ShuffleSettings,
) -> xr.Dataset:
    return geometry.analyse(model, untrained, data, seed, grid_settings, shuffle_settings)

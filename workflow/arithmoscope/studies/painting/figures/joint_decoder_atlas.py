"""Figure 4 again, on the joint painter with one layer."""

import xarray as xr

from arithmoscope.report.sheet import Sheet
from arithmoscope.studies.painting.figures import figure_04_decoder_atlas

TITLE = "Figure 4 on the joint painter with one layer"
CAPTION = (
    "These are the panels of Figure 4 for the painter that the author's script draws that figure from. It is "
    "trained jointly and has one layer. The scales standard and paper train one."
)


def draw(footprints: xr.Dataset, sheet: Sheet) -> None:
    figure_04_decoder_atlas.draw(footprints, sheet)

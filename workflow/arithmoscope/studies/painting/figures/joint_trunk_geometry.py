"""Figure 3 again, on the joint painter."""

import xarray as xr

from arithmoscope.report.sheet import Sheet
from arithmoscope.studies.painting.figures import figure_03_trunk_geometry

TITLE = "Figure 3 on the joint painter"
CAPTION = (
    "These are the panels of Figure 3 for the last layer of the painter whose parts were all trained "
    "together, since the paper does not say which of its two painters that figure shows. If the paper is "
    "right, each operator forms a streak in (a) along which the colour of the result changes steadily, and "
    "the coloured lines in (b) pass through the black bars."
)


def draw(joint_geometry: xr.Dataset, sheet: Sheet) -> None:
    figure_03_trunk_geometry.draw(joint_geometry, sheet)

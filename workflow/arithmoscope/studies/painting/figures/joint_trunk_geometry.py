"""Figure 3 again, on the joint painter."""

import xarray as xr
from matplotlib.figure import Figure

from arithmoscope.studies.painting.figures import figure_03_trunk_geometry

TITLE = "Figure 3 on the joint painter"
CAPTION = (
    "Look for a streak for each operator in (a), and for lines through the black bars in (b). The panels of "
    "Figure 3 for the last layer of the jointly trained painter. The paper does not say which of its two "
    "painters that figure shows."
)


def draw(joint_geometry: xr.Dataset) -> Figure:
    return figure_03_trunk_geometry.draw(joint_geometry)

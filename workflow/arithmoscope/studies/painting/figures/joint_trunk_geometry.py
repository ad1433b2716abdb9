"""Figure 3 again, on the joint painter."""

import xarray as xr

from arithmoscope.report.sheet import Sheet
from arithmoscope.studies.painting.figures import figure_03_trunk_geometry
from arithmoscope.studies.painting.selection import painters_of_section_5

TITLE = "Figure 3 on the joint painter"
CAPTION = (
    "These are the panels of Figure 3 for the painter that the author's script draws that figure from. It is "
    "trained jointly and has one layer; a run without one shows its joint painter with two. If the paper is "
    "right, each operator forms a streak in (a) along which the colour of the result changes steadily, and "
    "the coloured lines in (b) pass through the black bars."
)


def draw(joint_geometry: xr.Dataset, sheet: Sheet) -> None:
    figure_03_trunk_geometry.draw(painters_of_section_5(joint_geometry), sheet)

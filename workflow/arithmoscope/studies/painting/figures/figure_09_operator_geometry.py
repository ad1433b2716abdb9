"""Figure 9, with centred cosines and sets of four digits beside it."""

import matplotlib.pyplot as plt
import xarray as xr
from matplotlib.figure import Figure

from arithmoscope.report.style import CONTROL, DIVERGING, PAPER
from arithmoscope.studies.painting.figures.drawing import COLOUR, TRAINED, first, heatmap, name_of
from arithmoscope.studies.painting.selection import SIGN

TITLE = "Figure 9. The operators in the encoder"
CAPTION = (
    "The paper expects the four operators to lie in one plane, with − and ÷ nearly the same. Top, as "
    "published: the four clean glyphs' embeddings in their first two principal components, with augmented "
    "glyphs as faint clouds, and their cosines. Bottom, the controls: any four points have at least 67% of "
    "their variance in a plane, so the operators' share is set against every set of four digit classes; and "
    "the cosines after the four operators' mean is removed."
)


def draw(prototypes: xr.Dataset) -> Figure:
    painter = first(prototypes)
    figure, ((plane, raw), (digits, centred)) = plt.subplots(2, 2, figsize=(8, 6.4))
    figure.suptitle(name_of(painter))
    for op, sign in SIGN.items():
        operator = painter.sel(operator=op)
        plane.scatter(*operator["cloud_plane"].T, color=COLOUR[op], s=10, alpha=0.3, linewidths=0)
        plane.scatter(*operator["glyph_plane"], color=COLOUR[op], s=170, edgecolors="white", zorder=3)
        plane.text(
            *operator["glyph_plane"].values,
            sign,
            ha="center",
            va="center_baseline",
            color="white",
            weight="bold",
            size="large",
        )
    across, up = painter["glyph_variance"].values
    plane.set(title="the glyphs' plane", xlabel=f"PC 1 ({across:.0%})", ylabel=f"PC 2 ({up:.0%})")

    digits.hist(100 * painter["digit_variance"], bins=20, range=(66, 100), color=CONTROL, label="four digits")
    digits.axvline(100 * (across + up), color=TRAINED, linewidth=2.5, label="the operators")
    digits.axvline(95, color=PAPER, linestyle=":", label="paper")
    digits.set(title="control: other sets of four", xlabel="variance in two components (%)", ylabel="sets")
    digits.set_ylim(0, 1.3 * digits.get_ylim()[1])
    digits.legend(loc="upper left")

    signs = [*SIGN.values()]
    for axes, centre, title in (
        (raw, "none", "cosine"),
        (centred, "operators", "controlled: cosine after centring"),
    ):
        heatmap(
            axes,
            painter["cosine"].sel(centre=centre).values,
            signs,
            signs,
            "+.2f",
            vmin=-1,
            vmax=1,
            cmap=DIVERGING,
        )
        axes.set_title(title)
    return figure

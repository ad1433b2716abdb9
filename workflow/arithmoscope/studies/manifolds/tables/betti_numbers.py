"""The counts behind Figure 6, and what its "other" holds."""

from collections import Counter

import xarray as xr

from arithmoscope.instruments.shapes import SHAPES
from arithmoscope.report.tables import Rows
from arithmoscope.studies.manifolds.selection import seed_groups, stage_names

TITLE = "Betti numbers"
CAPTION = (
    "Clusters of each shape: a disc is (1, 0, 0), a circle (1, 1, 0) and a torus (1, 2, 1). A cloud is "
    "“other” if it has other numbers, is too diffuse for its landmarks, or has waves that deny the shape; "
    "the commonest Betti numbers among those are listed. Then come the shapes by the paper's method, and "
    "the clusters' forms."
)


def tabulate(topology: xr.Dataset) -> Rows:
    rows: list[dict[str, object]] = []
    for description, group in seed_groups(topology):
        for stage in stage_names(int(group.hidden_layers[0])):
            shapes = group.manifold.sel(stage=stage).values
            betti = group.betti.sel(stage=stage).values
            others = Counter(map(tuple, betti[shapes == "other"].astype(int).tolist())).most_common(3)
            rows.append(
                {
                    "group": description,
                    "stage": stage,
                    **{shape: int((shapes == shape).sum()) for shape in SHAPES},
                    "commonest other": "; ".join(f"{numbers} × {count}" for numbers, count in others) or None,
                    "by nearest neighbours": _tally(group.neighbour_manifold.sel(stage=stage)),
                    "forms": _tally(group.form.sel(stage=stage)),
                    "networks": group.sizes["network"],
                    "capped": int(group.capped.sum()),
                }
            )
    return rows


def _tally(names: xr.DataArray) -> str | None:
    """Each name with its count, the commonest first; None if there are no names."""
    counts = Counter(name for name in names.values.ravel().tolist() if name)
    return ", ".join(f"{name} × {count}" for name, count in counts.most_common()) or None

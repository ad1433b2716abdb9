"""An inspection in words, and as the JSON object that scripts read."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

import xarray as xr

from arithmoscope.instruments.shapes import SHAPES
from arithmoscope.instruments.stages import LOGITS
from arithmoscope.report.tables import as_text

WIDTH = 100
PLURALS = {"disc": "discs", "circle": "circles", "torus": "tori", "other": "other shapes"}
METRICS = {"distance_irrelevance": "logits", "gradient_symmetricity": "weights"}
KEY = (
    "The shape is read from the Betti numbers: the Pizza is a disc, the Clock a circle, and a torus keeps "
    "a and b apart. The last three columns give the share of a cluster's variance that each closed form "
    "explains; the torus's contains the disc's."
)


def as_json(inspection: xr.Dataset) -> dict[str, Any]:
    """The object that `arithmoscope inspect --json` prints, with None for what the input cannot give."""
    accuracy = float(inspection.accuracy)
    return {
        "task": describe_task(inspection),
        "modulus": int(inspection.modulus),
        "accuracy": None if math.isnan(accuracy) else accuracy,
        **{name: _statistics(inspection[name]) for name in METRICS},
        "layers": [
            {"clusters": [_cluster(cluster) for cluster in clusters(stage)]}
            for stage in stages(inspection)
            if stage.stage != LOGITS
        ],
        "warnings": warnings(inspection),
    }


def summary(inspection: xr.Dataset) -> str:
    """What `arithmoscope inspect` prints. Warnings come first."""
    blocks = [textwrap.fill(f"WARNING: {warning}", WIDTH) for warning in warnings(inspection)]
    blocks.append("\n".join([inspection.attrs["source"], *_align_columns(overview(inspection))]))
    for stage in stages(inspection):
        lines = [headline(stage), *_align_columns([*facts(stage)])]
        if rows := cluster_rows(stage):
            lines += ["", *_align_columns(as_text(rows))]
        blocks.append("\n".join(lines))
    if any(map(clusters, stages(inspection))):
        blocks.append(textwrap.fill(KEY, WIDTH))
    return "\n\n".join(blocks)


def describe_task(inspection: xr.Dataset) -> dict[str, Any]:
    """An inspection of format version 1 names none, and assumed addition."""
    n, said = int(inspection.modulus), inspection.attrs
    return {
        "name": said.get("task", f"a+b mod {n}"),
        "order": n,
        "source": said.get("task_source", "assumed"),
    }


def warnings(inspection: xr.Dataset) -> list[str]:
    return inspection.attrs["warnings"].splitlines()


def stages(inspection: xr.Dataset) -> list[xr.Dataset]:
    return [inspection.isel(stage=index) for index in range(inspection.sizes.get("stage", 0))]


def clusters(stage: xr.Dataset) -> list[xr.Dataset]:
    return [stage.sel(frequency=f) for f in stage.neurons.dropna("frequency").frequency.values]


def overview(inspection: xr.Dataset) -> list[list[str]]:
    accuracy = float(inspection.accuracy)
    share = (
        "unknown: it needs the logits" if math.isnan(accuracy) else f"{math.floor(1000 * accuracy) / 10:g}%"
    )
    task = describe_task(inspection)
    named = task["name"] + " (assumed)" * (task["source"] == "assumed")
    rows = [["task", named], ["modulus", str(task["order"])], ["accuracy", share]]
    for name, needs in METRICS.items():
        found = _statistics(inspection[name])
        shown = "{avg:.3f} ± {std:.3f}".format(**found) if found else f"unknown: it needs the {needs}"
        rows.append([name.replace("_", " "), shown])
    return rows


def headline(stage: xr.Dataset) -> str:
    """Such as `Layer 1: 3 discs at frequencies 3, 15, 17`."""
    parts = []
    for shape in SHAPES:
        found = [str(f) for f in stage.frequency.values[stage.manifold.values == shape]]
        if len(found) == 1:
            parts.append(f"1 {shape}{' shape' * (shape == 'other')} at frequency {found[0]}")
        elif found:
            parts.append(f"{len(found)} {PLURALS[shape]} at frequencies {', '.join(found)}")
    return f"{stage.stage.item().capitalize()}: {'; '.join(parts) or 'no cluster'}"


def cluster_rows(stage: xr.Dataset) -> list[dict[str, object]]:
    return [
        {
            "frequency": int(cluster.frequency),
            "neurons": int(cluster.neurons),
            "shape": cluster.manifold.item(),
            "Betti": str(tuple(cluster.betti.values.astype(int).tolist())),
            "variance in PCs 1-4": " ".join(f"{share:.0%}" for share in cluster.variance_ratio.values[:4]),
            **{
                f"as {basis}": f"{float(cluster.explained.sel(basis=basis)):.1%}"
                for basis in ("disc", "torus", "clock")
            },
        }
        for cluster in clusters(stage)
    ]


def facts(stage: xr.Dataset) -> Iterator[tuple[str, str]]:
    if stage.stage == LOGITS:
        yield "measured on", "what each cluster of the last layer adds to the logits"
        return
    if origin := stage.origin.item():
        yield "from", origin
    live, dead, strays = (int(stage[f"{kind}_neurons"]) for kind in ("live", "dead", "stray"))
    yield "neurons", f"{live} live, of which {strays} in no cluster; {dead} dead"
    if not stage.neurons.count():
        return
    simple, second = float(stage.simple_r2), float(stage.second_order_r2)
    yield "simple-neuron fit", f"median R² {simple:.3f}, or {second:.3f} with second-order terms"
    as_disc, as_clock = (stage.explained.sel(basis=basis) for basis in ("disc", "clock"))
    if holed := stage.frequency.values[(stage.manifold == "circle") & (as_disc > as_clock)].tolist():
        yield (
            "not a Clock",
            f"at {', '.join(map(str, holed))} there is a loop, but the disc's form fits better",
        )
    if stage.stage == "layer 1":
        by_maximum, by_mass = stage.torus_distance.sel(estimator=["maximum", "centre_of_mass"]).values
        distances = f"{by_maximum:.2f} by maximum, {by_mass:.2f} by centre of mass"
        yield "phase alignment", f"distance {distances} (0 is aligned, 1 uniform)"


def _statistics(metric: xr.DataArray) -> dict[str, float] | None:
    return None if metric.isnull().any() else dict(zip(("avg", "std"), metric.values.tolist(), strict=True))


def _cluster(cluster: xr.Dataset) -> dict[str, Any]:
    return {
        "frequency": int(cluster.frequency),
        "neurons": int(cluster.neurons),
        "variance_ratio": [round(share, 7) for share in cluster.variance_ratio.values.tolist()],
        "betti": cluster.betti.values.astype(int).tolist(),
        "shape": cluster.manifold.item(),
    }


def _align_columns(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]

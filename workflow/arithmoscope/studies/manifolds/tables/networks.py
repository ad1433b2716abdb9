"""Every group of trained networks: how training ended, and what the analyses left out."""

import xarray as xr

from arithmoscope.claims.failures import failures
from arithmoscope.report.tables import Rows
from arithmoscope.studies.manifolds.selection import seed_groups

TITLE = "The networks"
CAPTION = (
    "One row for each hidden layer of each group. “Capped” counts runs that ended with the stopping rule "
    "unmet. Test accuracy is the group's lowest; the other columns are means over its networks. Dead neurons "
    "and stray groups are left out of every analysis. Networks that failed or were excluded are named last."
)


def tabulate(behaviour: xr.Dataset, geometry: xr.Dataset) -> Rows:
    rows: list[dict[str, object]] = []
    for description, group in seed_groups(geometry, ("own",)):
        runs = behaviour.sel(network=group.network)
        for depth in range(1, int(group.hidden_layers[0]) + 1):
            layer = group.sel(stage=f"layer {depth}")
            rows.append(
                {
                    "group": description,
                    "networks": group.sizes["network"],
                    "capped": int(runs.capped.sum()),
                    "epochs": float(runs.epochs.mean()),
                    "test accuracy": float(runs.final_test_accuracy.min()),
                    "layer": depth,
                    "clusters": float(layer.neurons.count("frequency").mean()),
                    "live neurons": float(layer.live_neurons.mean()),
                    "dead neurons": float(layer.dead_neurons.mean()),
                    "stray groups": float(layer.stray_clusters.mean()),
                    "stray neurons": float(layer.stray_neurons.mean()),
                }
            )
    return rows + [{"group": name, "left out": reason} for name, reason in failures(geometry).items()]

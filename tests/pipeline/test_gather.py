import json

import numpy as np
import xarray as xr

from arithmoscope.store.datasets import read_dataset, write_dataset
from arithmoscope.store.labelled import labelled
from arithmoscope.store.provenance import Provenance
from arithmoscope.studies.gather import gather_datasets
from arithmoscope.studies.grid import to_grid


def test_ragged_networks_are_padded_and_failures_are_named(tmp_path):
    def network(size, **more):
        return xr.Dataset(
            {
                "frequency": labelled("cluster", np.arange(size) + 1, "key frequency"),
                "shape": labelled("cluster", np.array(["disc"] * size, str), "shape"),
                "found": labelled("cluster", np.ones(size, bool), "whether it was found"),
                **more,
            }
        )

    datasets = [
        network(1),
        xr.Dataset(attrs={"failure": "NaN"}),
        network(2, extra=labelled("own", [5.0], "extra")),
        network(0),
    ]
    labels = [{"network": f"net/seed_{seed}", "seed": seed} for seed in range(4)]
    write_dataset(tmp_path / "all.nc", gather_datasets(datasets, labels), Provenance())
    joined = read_dataset(tmp_path / "all.nc")

    assert joined.seed.values.tolist() == [0, 2, 3]
    np.testing.assert_array_equal(joined.frequency, [[1, np.nan], [1, 2], [np.nan, np.nan]])
    np.testing.assert_array_equal(joined.found, [[1, np.nan], [1, 1], [np.nan, np.nan]])
    np.testing.assert_array_equal(joined.extra, [[np.nan], [5], [np.nan]])
    assert joined["shape"].values.tolist() == [["disc", ""], ["disc", "disc"], ["", ""]]
    assert joined.extra.long_name == "extra"
    assert json.loads(joined.failures) == {"net/seed_1": "NaN"}


def test_whole_and_fractional_values_keep_their_places_on_one_axis():
    labels = [{"network": f"n{value}", "decay": value} for value in (0, 0.3, 1)]
    gathered = gather_datasets([xr.Dataset({"seen": 10 * row["decay"]}) for row in labels], labels)
    assert to_grid(gathered, labels, ["decay"]).seen.to_series().to_dict() == {0: 0, 0.3: 3, 1: 10}

"""A row says that a network ended at the cap only if it had a stopping rule and failed it."""

import numpy as np
import pytest
import xarray as xr

from arithmoscope.claims.failures import cap_note
from arithmoscope.modular.models.file_kinds import NETWORK
from arithmoscope.store.checkpoints import Checkpoint, write_checkpoint
from arithmoscope.store.provenance import Provenance
from arithmoscope.studies.measured.trained_network import TrainedNetwork


@pytest.mark.parametrize(
    ("early_stop", "stopped_twin", "note"),
    [
        (True, False, "1 of 1 networks ended at the cap with the stopping rule unmet."),
        (False, True, "1 of 1 networks ended at the cap with the stopping rule unmet."),
        (False, False, ""),
    ],
)
def test_a_network_of_fixed_length_has_no_rule_to_fail(tmp_path, early_stop, stopped_twin, note):
    path = tmp_path / "never_pure.safetensors"
    history = {"history/epoch": np.array([0, 25]), "history/capped": np.array([False, True])}
    provenance = Provenance(settings={"seed": 0, "training": {"early_stop": early_stop}})
    write_checkpoint(path, Checkpoint(history, {"kind": NETWORK, "stopped_at": 25}, provenance))
    capped = TrainedNetwork(path, None, stopped_twin).history["capped"][-1]
    assert cap_note(xr.Dataset({"capped": ("network", [capped])})) == note

"""The manual's examples, run as they are written, and the painter's functions."""

from dataclasses import asdict, replace
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from manual import block, blocks
from planted_networks import analysed
from small_painter import SIZES, saved, small_data

import arithmoscope
from arithmoscope.errors import UserError
from arithmoscope.modular.models import checkpoint as modular
from arithmoscope.modular.models.file_kinds import NETWORK
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.painting import api
from arithmoscope.painting.models import checkpoint as painting
from arithmoscope.store.checkpoints import Checkpoint, write_checkpoint
from arithmoscope.store.datasets import write_dataset
from arithmoscope.store.provenance import Provenance
from arithmoscope.store.trees import named_arrays
from arithmoscope.studies.gather import gather_datasets


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    root, sizes = tmp_path_factory.mktemp("run") / "results/quick", ModelSettings("mlp_add", 1, 1, 7, 4, 8)
    about = {"kind": NETWORK, "model": asdict(sizes)}
    network = Checkpoint(named_arrays(modular.initial_network(sizes, 0), "model"), about, Provenance())
    write_checkpoint(root / "checkpoints/modular/mlp_add_depth1/seed_0.safetensors", network)
    geometry = gather_datasets(
        [analysed("geometry", "mlp_add")], [{"network": "one", "architecture": "mlp_add"}]
    )
    write_dataset(root / "datasets/modular/geometry.nc", geometry, Provenance())
    saved(root, painting.initial_painter(replace(SIZES, encoder_channels=4), 0))
    return root


def test_the_python_page_runs(results, monkeypatch, capsys):
    monkeypatch.chdir(results.parents[1])
    monkeypatch.setattr(api, "_default_data", small_data)
    plt.switch_backend("agg")
    exec("\n".join(blocks("python.md", "python")), {})
    plt.close("all")
    assert "Layer 1: 1 disc at frequency 5" in capsys.readouterr().out


def test_steering_by_the_difference_of_two_trunk_vectors_paints_the_other_answer(results):
    painter = arithmoscope.load_painter(next(results.glob("checkpoints/painting/*/*")))
    images = results / "data/painting.safetensors"
    plus, times = (arithmoscope.paint(painter, 7, sign, 6, images=images) for sign in "+x")
    steered = arithmoscope.paint(painter, "7+6", steer=times.trunk - plus.trunk, images=images)
    assert abs(steered.painting - times.painting).max() < 1e-2 * abs(plus.painting - times.painting).max()
    there, back = (arithmoscope.operator_direction(painter, *ends, images=images) for ends in ("+x", "x+"))
    assert there @ back == pytest.approx(-1)
    table = arithmoscope.answers(arithmoscope.zero_rows(painter, range(SIZES.trunk_width)), images=images)
    assert len(np.unique(table.answer)) == 1
    assert table.result[(table.a == 7) & (table.operator == "times") & (table.b == 6)] == 42
    with pytest.raises(UserError, match="steer must be 64 finite numbers"):
        arithmoscope.paint(painter, "7+6", steer=3, images=images)
    with pytest.raises(UserError, match="is not an operator"):
        arithmoscope.tagged_units(painter, "%", images=images)


def test_a_wrong_name_is_told_what_the_run_holds(results):
    with pytest.raises(UserError, match="It has: modular/geometry"):
        arithmoscope.load_results(results, "geometry")
    with pytest.raises(UserError, match="holds a painter, not a modular network"):
        arithmoscope.inspect(next(results.glob("checkpoints/painting/*/*")))


def test_the_pages_model_and_its_saved_cache_measure_alike(tmp_path, monkeypatch):
    torch = pytest.importorskip("torch", reason="run `make .venv/frameworks-ready`")
    from torch_models import lens

    monkeypatch.chdir(tmp_path)
    torch.manual_seed(0)
    names = {"model": lens(13), "n": 13}
    for word in ("inspect(model", "run_with_cache"):
        exec(block("own-models.md", "python", word), names)
    in_memory = {
        name: x.bfloat16() if "pre" in name else x for name, x in torch.load("activations.pt").items()
    }
    for source in (Path("activations.pt"), in_memory):
        inspection = arithmoscope.inspect(source)
        assert (inspection.accuracy.item(), inspection.stage.values.tolist()) == (
            names["found"].accuracy.item(),
            ["layer 1"],
        )
        assert inspection.simple_r2.item() == pytest.approx(float(names["found"].simple_r2[0]), abs=0.01)


def test_the_tasks_page_finds_tori_in_multiplication():
    names = {}
    exec(block("tasks.md", "python", "arithmoscope.train"), names)
    assert names["found"].test_accuracy > 0.9

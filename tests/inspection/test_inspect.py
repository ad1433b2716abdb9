import json
import re
import subprocess
import sys

import numpy as np
import pytest
import xarray as xr
from checkout import REPO
from planted_networks import FREQUENCY, NEURONS, planted
from typer.testing import CliRunner

import arithmoscope
from arithmoscope.cli.main import app
from arithmoscope.errors import UserError
from arithmoscope.measures.planted import clock_neurons, simple_neurons
from arithmoscope.modular.models.network import on_grid

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
ZHONG = REPO.parent / "shared" / "data" / "clock-and-pizza"
PHASES = np.linspace(0, 2 * np.pi, 24, endpoint=False)


def command(*arguments):
    return CliRunner().invoke(app, ["inspect", *map(str, arguments)], catch_exceptions=False)


def shapes(layer):
    return [(cluster["frequency"], cluster["shape"]) for cluster in layer["clusters"]]


@pytest.mark.parametrize("n", [19, 60])
def test_planted_shapes_are_found_at_their_frequencies(n):
    disc, torus = simple_neurons(n, 2, PHASES, PHASES), simple_neurons(n, 7, PHASES, 5 * PHASES)
    inspection = arithmoscope.inspect([np.dstack([torus, disc]), clock_neurons(n, 3, PHASES)])
    answer = arithmoscope.as_json(inspection)
    assert [*map(shapes, answer.pop("layers"))] == [[(2, "disc"), (7, "torus")], [(3, "circle")]]
    unknown = dict.fromkeys(["accuracy", "distance_irrelevance", "gradient_symmetricity", "logits", "cosets"])
    task = {"name": f"a+b mod {n}", "order": n, "source": "assumed"}
    assert answer.pop("verdict")["form"] == "mixed"
    assert {*answer.pop("progress").values()} == {None}
    assert answer.pop("structure")["inverse_participation"] == pytest.approx(1)
    assert answer == {"task": task, "modulus": n, "read": [], "warnings": [], **unknown}
    text = arithmoscope.summary(inspection)
    assert "Layer 1: 1 disc at frequency 2; 1 torus at frequency 7" in text
    assert "Layer 2: 1 Clock at frequency 3" in text


@pytest.mark.parametrize(
    ("pre", "warning"),
    [
        (np.random.default_rng(0).normal(size=(11, 11, 60)), "shapes mean little"),
        (np.zeros((11, 11, 8)), "no cluster"),
        (simple_neurons(11, 2, PHASES[:4], PHASES[:4]), "`smallest`"),
    ],
)
def test_no_shape_is_found_where_there_is_none(pre, warning):
    inspection = arithmoscope.inspect(pre)
    assert set(np.unique(inspection.manifold)) <= {"", "other"}
    assert warning in arithmoscope.as_json(inspection)["warnings"][-1]
    assert "nan" not in arithmoscope.summary(inspection).split()


def test_a_network_its_arrays_and_its_function_agree():
    network = planted("mlp_add")
    grid = on_grid(network)
    whole, *others = (
        arithmoscope.inspect(network),
        arithmoscope.inspect(grid.pre[0], logits=grid.logits),
        arithmoscope.inspect(lambda a, b: network.forward(*network.embed(a, b)), modulus=network.modulus),
    )
    assert whole.gradient_symmetricity.sel(statistic="avg") == pytest.approx(1)
    names = ["accuracy", "distance_irrelevance", "neurons", "betti", "simple_r2", "explained"]
    for other in others:
        xr.testing.assert_allclose(other[names], whole[names].sel(stage=other.stage), atol=1e-4)
    assert others[0].gradient_symmetricity.isnull().all()
    assert others[1].gradient_symmetricity.sel(statistic="avg") == pytest.approx(1)


def test_a_model_that_fails_the_task_is_flagged_first_and_the_page_is_whole(tmp_path):
    grid = on_grid(planted("mlp_add"))
    logits = np.where(
        np.arange(13)[:, None, None] < 4, 0, clock_neurons(13, 1, -2 * np.pi * np.arange(13) / 13)
    )
    np.savez(path := tmp_path / "<b>.npz", pre=grid.post[0], logits=logits)
    assert command(path).stdout.startswith(
        "WARNING: This model does not solve the task: its accuracy is 71.5%"
    )
    answer = json.loads(command(path, "--json", "--out", out := tmp_path / "ma page").stdout)
    assert answer["accuracy"] == pytest.approx((9 * 13 + 4) / 169)
    assert ["does not solve" in answer["warnings"][0], "post-ReLU" in answer["warnings"][1]] == [True, True]
    (cluster,) = answer["layers"][0]["clusters"]
    assert (cluster["frequency"], cluster["neurons"]) == (FREQUENCY, NEURONS)
    page = (out / "index.html").read_text(encoding="utf-8")
    linked = set(re.findall(r'(?:src|href)="(?!data:)([^"]+)"', page))
    assert linked == {file.name for file in out.iterdir()} - {"index.html"}
    assert "<b>" not in page
    assert page.index("does not solve") < page.index("Layer 1")
    assert arithmoscope.as_json(xr.load_dataset(out / "inspection.nc")) == answer
    with pytest.raises(UserError, match="results, not activations"):
        command(out / "inspection.nc")


def test_logits_alone_give_the_accuracy_and_a_page_that_overwrites_no_other(tmp_path):
    np.save(path := tmp_path / "logits.npy", clock_neurons(13, 1, -2 * np.pi * np.arange(13) / 13))
    answer = json.loads(command(path, "--json", "--out", tmp_path / "look").stdout)
    assert (answer["accuracy"], answer["layers"]) == (1, [])
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(UserError, match="would be overwritten"):
        command(path, "--out", tmp_path)


def test_options_for_arrays_are_not_silently_ignored_on_a_network():
    with pytest.raises(UserError, match="`position` does not apply"):
        arithmoscope.inspect(planted("mlp_add"), position=0)


@pytest.mark.skipif(not ZHONG.is_dir(), reason="Zhong et al.'s checkpoints are not in ../shared")
def test_zhongs_pizza_is_three_discs():
    answer = json.loads(command(ZHONG / "model_p99zdpze5l.pt", "--json").stdout)
    assert [*map(shapes, answer["layers"])] == [[(3, "disc"), (15, "disc"), (17, "disc")]]
    assert (answer["accuracy"], answer["warnings"]) == (1, [])
    assert answer["distance_irrelevance"]["avg"] == pytest.approx(0.171736, abs=1e-5)


def test_the_package_and_its_command_line_load_no_library_until_asked():
    script = "import sys, arithmoscope.cli.main; print({'jax', 'numpy', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_every_public_name_is_there_and_no_other():
    assert all(getattr(arithmoscope, name).__doc__ for name in arithmoscope.__all__)
    assert sorted(["edits", *" ".join(arithmoscope._HOMES.values()).split()]) == arithmoscope.__all__
    assert not hasattr(arithmoscope, "train_alone")

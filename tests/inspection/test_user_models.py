"""Outside models and a user's own architecture, in the pipeline and in its figures."""

import sys
from contextlib import chdir
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import xarray as xr
import yaml
from checkout import Checkout, planned_jobs
from manual import block
from planted_networks import KINDS, analysed, call, drawn, module, offers, planted, scoreboard, study

import arithmoscope
from arithmoscope.config.load import load_settings
from arithmoscope.config.studies import Studies
from arithmoscope.errors import UserError
from arithmoscope.measures.planted import simple_neurons
from arithmoscope.modular.models.own import initial_own
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.recordings.recording import Recording
from arithmoscope.report.tables import as_text
from arithmoscope.source import digests, syntax
from arithmoscope.source.user_code import UserCode
from arithmoscope.studies.export.methods import methods_paragraph
from arithmoscope.studies.gather import gather_datasets
from arithmoscope.studies.manifolds.catalogue import CATALOGUE
from arithmoscope.tasks.task import Task

PRODUCT = block("training.md", "python", "class Product")
USER_MODELS = {
    key: yaml.safe_load(block("own-models.md", "yaml", key))["modular"][key]
    for key in ("outside_models", "own_architectures")
}
PHASES = np.linspace(0, 2 * np.pi, 24, endpoint=False)
DISC = simple_neurons(17, 4, PHASES, PHASES).astype(np.float32)
TRAINED = "checkpoints/modular/own_product/seed_0.safetensors"


def bring_models(folder):
    (folder / "product.py").write_text(PRODUCT, encoding="utf-8")
    np.savez(folder / "pre.npz", pre=DISC.reshape(17**2, -1))
    return {**USER_MODELS, "outside_models": [USER_MODELS["outside_models"][0] | {"file": "pre.npz"}]}


@pytest.fixture
def models(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    yield bring_models(tmp_path)
    sys.modules.pop("product", None)


def fingerprints(models):
    """As a new process would find them, which has yet to read any file outside the package."""
    for cached in (digests.code_digest, syntax.syntax_tree, syntax.outline, syntax._source):
        cached.cache_clear()
    jobs = planned_jobs({"scale": "smoke", "modular": models}, "modular")
    return {name: fingerprint for name, (_, fingerprint) in jobs.items()}


def networks_changed(before, after):
    changed = [name.split("/") for name in before if before[name] != after[name]]
    return {(parts[0], parts[2]) for parts in changed if len(parts) > 3}


def test_an_architecture_is_stale_with_its_code_and_its_local_imports_but_not_its_comments(models):
    Path("parts").mkdir()
    Path("parts/__init__.py").write_text("from .gates import GAIN")
    Path("parts/gates.py").write_text("GAIN = 1\nraise SystemExit('planning must import nothing')")
    Path("product.py").write_text(f"import parts\n{PRODUCT}", encoding="utf-8")
    before = fingerprints(models)
    Path("product.py").write_text(f'"""Reworded."""\nimport parts  # why\n{PRODUCT}', encoding="utf-8")
    Path("unrelated.py").write_text("X = 1")
    assert fingerprints(models) == before
    Path("parts/gates.py").write_text("GAIN = 2\nraise SystemExit('planning must import nothing')")
    retrained = {("checkpoints", "own_product"), ("datasets", "own_product")}
    assert networks_changed(before, fingerprints(models)) == retrained


def test_an_outside_model_is_stale_with_its_file_and_its_options(models):
    before = fingerprints(models)
    reread = {("checkpoints", "outside"), ("datasets", "outside")}
    told = models | {"outside_models": [models["outside_models"][0] | {"modulus": 17}]}
    assert networks_changed(before, fingerprints(told)) == reread
    np.savez("pre.npz", pre=2 * DISC)
    assert networks_changed(before, fingerprints(models)) == reread


@pytest.mark.parametrize(
    ("key", "change", "message"),
    [
        ("outside_models", {"file": "absent.pt"}, "mine: there is no file absent.pt"),
        ("outside_models", {"name": "mlp_add"}, "the name mlp_add is taken"),
        ("outside_models", {"name": "Product"}, "the name Product is taken"),
        ("outside_models", {"name": "../up"}, "name must be"),
        ("outside_models", {"layuot": "a,b"}, "outside_models.0.layuot"),
        ("own_architectures", {"source": "product.Product"}, "source must be FILE.py:CLASS"),
        ("own_architectures", {"source": "absent.py:Product"}, "there is no file absent.py"),
    ],
)
def test_a_bad_entry_is_refused_before_anything_runs(models, key, change, message):
    with pytest.raises(UserError, match=message):
        Studies(load_settings({"modular": models | {key: [models[key][0] | change]}}))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("class Product(Network)", "class Product(eqx.Module)", "be a subclass of arithmoscope.Network"),
        ("import jax\n", "import no_such_library\n", "line 3: ModuleNotFoundError"),
        ("gain=1.0", "scale=1.0", "unexpected keyword argument 'gain'"),
        ("def readout", "def other", "must define readout"),
        ("pre=(pre,), post=(post,)", "pre=pre, post=post", "with tuples of layers"),
        ("pre=(pre,), post=(post,)", "pre=(pre, pre), post=(post, post)", "has 2 hidden layers"),
        ("weight.T", "weight", r"readout must have shape \(8, 7\)"),
    ],
)
def test_a_class_that_breaks_a_promise_is_told_which(models, old, new, message):
    Path("product.py").write_text(PRODUCT.replace(old, new), encoding="utf-8")
    sizes = ModelSettings(modulus=7, embedding_width=4, hidden_width=8)
    with pytest.raises(UserError, match=message):
        initial_own(UserCode(Path("product.py"), "Product").load(), sizes, {"gain": 1}, 0)


@pytest.mark.xdist_group("user models")
def test_the_pipeline_trains_and_measures_them_and_only_it_imports_the_class(tmp_path):
    checkout = Checkout(tmp_path)
    none = dict.fromkeys(["depth_1", "depth_2"], 0)
    modular = bring_models(tmp_path) | {"seeds": none, "training": {"max_epochs": 2}, "block": 2}
    difference = np.eye(17)[arithmoscope.Task.parse("a-b mod 17").table]
    np.savez(tmp_path / "minus.npz", pre=DISC[:, -np.arange(17)], logits=difference)
    modular["outside_models"].append({"name": "minus", "file": "minus.npz"})
    datasets = (f"results/smoke/datasets/modular/{name}.nc" for name in ("geometry", "behaviour"))
    checkout.snakemake(*datasets, "--cores", 1, modular=modular)
    behaviour = arithmoscope.load_results(checkout.results, "modular/behaviour")
    assert behaviour.accuracy.sel(network="outside/minus") == 1
    with chdir(tmp_path):
        study = Studies(load_settings({"scale": "smoke", "modular": modular}))["modular"]
    methods = methods_paragraph(study, ["behaviour"], checkout.results)
    assert methods.startswith("We measured 1 network, with 1 seed")
    assert "We also measured 2 models trained elsewhere (mine, minus)." in methods
    geometry = arithmoscope.load_results(checkout.results, "modular/geometry").sel(stage="layer 1")
    assert geometry.network.values.tolist() == ["own_product/seed_0", "outside/mine", "outside/minus"]
    assert geometry.neurons.sel(network="outside/mine", frequency=4) == len(PHASES)
    assert geometry.untrained_simple_r2.notnull().values.tolist() == [True, False, False]
    with pytest.raises(UserError, match="never imported on a file's word"):
        arithmoscope.inspect(checkout.results / TRAINED)
    assert "product" not in sys.modules
    exec(PRODUCT, namespace := {})
    assert arithmoscope.load_network(checkout.results / TRAINED, namespace["Product"]).gain == 0.5


OURS = [(kind, kind, 0, 1, "main") for kind in KINDS]


@cache
def with_user_models(ours):
    """Ours or none; then a deep architecture, an outside network, and a recording at another modulus."""
    datasets = {}
    recording = Recording(Task.parse("a+b mod 17"), (DISC,))
    for analysis in CATALOGUE.analyses:
        if analysis.name == "representations":  # which compares the paper's architectures alone
            datasets[analysis.name] = study(*OURS)[analysis.name]
            continue
        outside = {"untrained_recording": None, "history": None}
        measure = module("analyses", analysis.name).analyse
        parts = []
        if ours:
            parts += [(kind, "main", 1, analysed(analysis.name, kind, 0, 1)) for kind in KINDS]
            parts += [("deep", "own", 2, analysed(analysis.name, "mlp_add", 0, 2))]
            theirs = call(measure, **offers(planted("mlp_add"), analysis.name), **outside)
            parts += [("theirs", "outside", 0, theirs)]
        parts += [("saved", "outside", 0, call(measure, **offers(recording, analysis.name), **outside))]
        keys = ("network", "architecture", "population", "depth", "seed", "recipe")
        labels = [
            dict(zip(keys, (f"{name}/0", name, *rest, 0, rest[0]), strict=True)) for name, *rest, _ in parts
        ]
        assert all(map(analysis.on, labels))
        datasets[analysis.name] = gather_datasets([part[-1] for part in parts], labels)
    summaries = {
        name: call(module("analyses", name).summarise, **datasets)
        for name in ("discrepancies", "bottlenecks")
    }
    return datasets | summaries | {name: study(*OURS)[name] for name in ("planted", "planted_forms")}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", [name for name in CATALOGUE.figures if "01" not in name])
def test_user_models_take_their_place_in_the_figures(name):
    figure = drawn(name, with_user_models(True)).figure
    titles = [text for axes in figure.axes for text in (axes.title, axes.yaxis.label)]
    titles += [text for axes in figure.axes for text in axes.get_yticklabels()]
    words = " ".join(text.get_text() for text in titles + [t for key in figure.legends for t in key.texts])
    shown = {name for name in ("deep", "theirs", "saved") if name in words}
    assert shown == ({"deep"} if name == "training_curves" else {"deep", "theirs", "saved"})


def test_user_models_have_rows_in_the_tables_and_change_no_claim():
    for datasets in (with_user_models(False), with_user_models(True)):
        tables = {name: call(module("tables", name).tabulate, **datasets) for name in CATALOGUE.tables}
        assert "nan" not in {cell for rows in tables.values() for line in as_text(rows) for cell in line}
        saved = tables["published_checkpoints"][-1]
        assert (saved["solves the task"], saved["frequency"], saved["shape"]) == (None, 4, "disc")
    assert [row["layer"] for row in tables["networks"] if row["group"] == "deep"] == [1, 2]
    assert {row.measured for row in scoreboard(with_user_models(False)).values() if row.networks} == set()
    with_them, without = scoreboard(with_user_models(True)), scoreboard(study(*OURS))
    assert {name: (row.verdict, row.networks) for name, row in with_them.items()} == {
        name: (row.verdict, row.networks) for name, row in without.items()
    }
    xr.testing.assert_allclose(with_user_models(True)["discrepancies"], study(*OURS)["discrepancies"])


@pytest.mark.parametrize("name", ["figure_02_cluster_pca", "figure_03_summed_activations"])
def test_a_run_of_outside_models_alone_has_no_empty_panel(name):
    figure = drawn(name, with_user_models(False)).figure
    assert all(axes.has_data() for axes in figure.axes)

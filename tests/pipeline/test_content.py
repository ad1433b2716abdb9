"""Results are tied to the content of their inputs, and say which libraries made them."""

import os
import shutil
from dataclasses import replace
from importlib.metadata import version

import pytest

from arithmoscope.store.checkpoints import checkpoint_digest, read_checkpoint, write_checkpoint
from arithmoscope.store.records import read_provenance

pytestmark = pytest.mark.xdist_group("smoke run")

CHECKPOINT = "checkpoints/modular/mlp_add_depth1/seed_0.safetensors"
OWN = "datasets/modular/mlp_add_depth1/seed_0"
FIGURE = "figures/modular/figure_02_cluster_pca"
SMOKE = ("--config", "scale=smoke")


def retrain(checkout, scale=1.0, **libraries):
    """As the same recipe comes out on another device or library, with the old file's modification time."""
    path = checkout.results / CHECKPOINT
    old, times = read_checkpoint(path, "modular network"), path.stat()
    arrays = {**old.arrays, "model/output.weight": scale * old.arrays["model/output.weight"]}
    provenance = replace(old.provenance, libraries=old.provenance.libraries | libraries)
    write_checkpoint(path, replace(old, arrays=arrays, provenance=provenance))
    os.utime(path, (times.st_atime, times.st_mtime))


def test_a_figure_names_the_weights_behind_it(run):
    for name in (f"{OWN}/examples.nc", f"{FIGURE}.json"):
        assert read_provenance(run.results / name).inputs[CHECKPOINT] == checkpoint_digest(
            run.results / CHECKPOINT
        )


def test_other_weights_from_the_same_recipe_make_their_own_results_stale_and_no_others(copied):
    retrain(copied)
    assert copied.would_make() == set()
    retrain(copied, 1.001)
    due = copied.would_make()
    assert {name for name in due if "/seed_" in name} == {
        f"{OWN}/{name}" for name in ("behaviour", "topology", "examples", "representations")
    }
    assert {FIGURE, "tables/claims", "report/index"} <= due
    assert not any("painting" in name for name in due)
    assert f"an input's content changed: {OWN}/" in copied.cli("status", *SMOKE).stdout

    shutil.rmtree(copied.results / OWN)  # with nothing between the weights and the figure
    target = f"results/smoke/{FIGURE}.png"
    assert copied.would_make(target) == {
        FIGURE,
        *(f"{OWN}/{name}" for name in ("examples", "behaviour")),
        *(f"datasets/modular/{name}" for name in ("examples", "geometry")),
    }
    copied.snakemake(target, "--cores", 1)
    assert copied.would_make(target) == set()


def test_a_checkpoint_whose_second_half_is_zeroed_is_named_and_not_analysed(copied):
    path, dataset = copied.results / CHECKPOINT, copied.results / OWN / "geometry.nc"
    whole = path.read_bytes()
    path.write_bytes(whole[: len(whole) // 2].ljust(len(whole), b"\0"))
    dataset.unlink()
    for done in (
        copied.snakemake(f"results/smoke/{OWN}/geometry.nc", "--cores", 1, check=False),
        copied.cli("inspect", f"results/smoke/{CHECKPOINT}", check=False),
    ):
        assert done.returncode == 1
        assert f"{CHECKPOINT} is damaged" in done.stdout
        assert "Traceback" not in done.stdout
    assert not dataset.exists()


def test_status_and_the_report_say_when_library_versions_differ(run, copied):
    assert "library versions" not in run.cli("status", *SMOKE).stdout
    assert "library versions" not in (run.results / "report/index.html").read_text(encoding="utf-8")
    retrain(copied, jax="0.0.1")
    mixed = f"jax 0.0.1 and {version('jax')}"
    assert f"different library versions: {mixed}." in copied.cli("status", *SMOKE).stdout
    again = ("--forcerun", f"results/smoke/{OWN}/examples.nc")
    copied.snakemake("results/smoke/report/modular/index.html", "--cores", 1, *again)
    assert mixed in (copied.results / "report/modular/index.html").read_text(encoding="utf-8")

"""`arithmoscope train`, on a machine that lacks the pipeline's libraries."""

import json
import sys

import pytest
from checkout import Checkout
from manual import block

from arithmoscope.store.checkpoints import read_header

pytestmark = pytest.mark.xdist_group("bare machine")

ABSENT = ("snakemake", "netCDF4", "xarray", "pandas", "seaborn", "ripser", "onnx", "onnxruntime", "sklearn")
MODULAR = {"block": 2, "seeds": {"depth_1": 2}}


def train(checkout, *names, check=True):
    hide = f"import sys; sys.modules.update(dict.fromkeys({ABSENT}))"
    script = f"{hide}; import runpy; runpy.run_module('arithmoscope', run_name='__main__')"
    config = ("--config", "scale=smoke", f"modular={json.dumps(MODULAR)}")
    return checkout.call([sys.executable, "-c", script, "train", *names, *config], check).stdout


def test_it_leaves_checkpoints_that_the_pipeline_takes_as_its_own(tmp_path):
    checkout, names = Checkout(tmp_path), ("painting/phased", "modular/mlp_add_depth1")
    assert "Trained 5 checkpoints on cpu" in train(checkout, *names)
    made = sorted(checkout.results.glob("checkpoints/*/*/*"))
    assert {path.suffix for path in made} == {".safetensors"}
    assert {read_header(path)[0]["matmul_precision"] for path in made} == {"float32"}
    assert checkout.would_make(*(path.relative_to(tmp_path) for path in made), modular=MODULAR) == set()
    assert "Trained 0 checkpoints" in train(checkout, *names)
    assert "did you mean painting/phased" in train(checkout, "painting/phase", check=False)

    damaged = made[0].read_bytes()[:-512] + bytes(512)
    made[0].write_bytes(damaged)
    assert f"{made[0].name} is damaged" in train(checkout, *names, check=False)
    assert made[0].read_bytes() == damaged


@pytest.mark.skipif(sys.platform != "linux", reason="limits a process's cores")
def test_it_starts_threads_for_the_cores_that_it_may_use_and_not_for_the_whole_machine(tmp_path):
    script = """import atexit, glob, os, runpy
os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
del os.environ["PJRT_NPROC"]
names = lambda: [open(path).read() for path in glob.glob("/proc/self/task/*/comm")]
atexit.register(lambda: print("threads:", sum("XLAEigen" in name for name in names())))
runpy.run_module("arithmoscope", run_name="__main__")"""
    command = [sys.executable, "-c", script, "train", "modular/mlp_add_depth1", *Checkout.SMOKE]
    assert "threads: 1\n" in Checkout(tmp_path).call(command).stdout


def test_every_seed_knows_its_helpers_and_a_block_on_a_table_keeps_its_finished_seeds(tmp_path):
    checkout = Checkout(tmp_path)
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/my_numbers.py").write_text("SIZE = 1\n")
    source = block("training.md", "python", "# product.py")
    (tmp_path / "product.py").write_text(
        f"import sys; sys.path.insert(0, 'lib'); import my_numbers\n{source}"
    )
    (tmp_path / "table.csv").write_text("1,0,2\n0,2,1\n2,1,0")
    product = [{"name": "product", "source": "product.py:Product", "seeds": 2}]
    sweep = {"task": "table.csv", "recipe": "chughtai", "set": {"steps": 2, "hidden_width": 8}, "seeds": 1}
    config = {"modular": {"block": 2, "own_architectures": product}, "sweeps": {"s": sweep}}
    (tmp_path / "config.yaml").write_text(json.dumps({"scale": "smoke", **config}))
    checkout.cli("train", "modular/own_product", "sweep_s")

    helpers = [[*read_header(path)[1].helpers] for path in sorted(checkout.results.glob("checkpoints/*/*/*"))]
    assert helpers == [[], ["lib/my_numbers.py"], ["lib/my_numbers.py"]]
    sweep["seeds"] = 2
    due = checkout.would_make("results/smoke/datasets/sweeps/s.nc", **config)
    assert [name[-6:] for name in due if name.startswith("checkpoints/")] == ["seed_1"]

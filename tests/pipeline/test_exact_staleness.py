"""Which edits make a network or a user's analysis stale, and which do not."""

import json
import sys

import numpy as np
import pytest
import xarray as xr
from checkout import Checkout, planned_jobs

pytestmark = pytest.mark.xdist_group("exact")

NETWORKS = ("checkpoints/modular/mlp_add_depth1/seed_0", "checkpoints/painting/joint/seed_0")
PRINT_FINGERPRINTS = f"""
import json
from arithmoscope.cli.pipeline import plan_for
plan = plan_for({{"scale": "smoke"}})
print(json.dumps([plan.fingerprints.of(plan.job(name)) for name in {NETWORKS}]))
"""


def fingerprints(checkout):
    return json.loads(checkout.call([sys.executable, "-c", PRINT_FINGERPRINTS]).stdout)


def replace_in(checkout, module, old, new):
    path = checkout.module(module)
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_what_cannot_change_a_weight_leaves_every_network_current(tmp_path):
    checkout = Checkout(tmp_path)
    before = fingerprints(checkout)
    replace_in(checkout, "__init__.py", '"Activations",', '"Activations", "another",')
    replace_in(checkout, "store/training_state.py", "SHOW_EVERY = 20.0", "SHOW_EVERY = 5.0")
    replace_in(checkout, "monitor.py", "FULL_BATCH_STEPS = 25", "FULL_BATCH_STEPS = 5")
    with checkout.edited(
        "tasks/table_files.py", "tasks/formulas.py", "tasks/task.py", "store/checkpoints.py"
    ):
        assert fingerprints(checkout) == before


@pytest.mark.parametrize(
    ("module", "old", "new", "stale"),
    [
        (
            "modular/settings/training.py",
            "weight_decay: float = setting(0.0",
            "weight_decay: float = setting(0.1",
            0,
        ),
        ("modular/settings/training.py", "setting(0.999", "setting(0.99", 0),
        ("modular/settings/model.py", "biases: bool = setting(True", "biases: bool = setting(False", 0),
        ("modular/settings/training.py", "setting(1e-8", "setting(1e-7", 0),
        ("tasks/splits.py", "range(3)", "range(1, 4)", 0),
        ("painting/data/prepare.py", "DATA_SEED = 0", "DATA_SEED = 1", 1),
    ],
)
def test_what_can_change_a_weight_makes_its_own_networks_stale(tmp_path, module, old, new, stale):
    checkout = Checkout(tmp_path)
    before = fingerprints(checkout)
    replace_in(checkout, module, old, new)
    after = fingerprints(checkout)
    assert [index for index in range(2) if after[index] != before[index]] == [stale]


def test_a_docstring_counts_exactly_where_it_is_the_caption(tmp_path):
    file = tmp_path / "mine.py"
    code = "def analyse(recording): return {'x': 1}\ndef draw(dataset): pass\n"

    def changed_by_a_docstring(rest):
        plans = []
        for docstring in ("First.", "Second."):
            folder = tmp_path / f"{len(rest)}{docstring}"  # a process reads each file once
            folder.mkdir()
            (folder / file.name).write_text(f'"""{docstring}"""\n{rest}')
            plans.append(
                planned_jobs({"scale": "smoke", "own_analyses": [str(folder / file.name)]}, "modular")
            )
        return {name for name in plans[0] if "mine" in name and plans[0][name][1] != plans[1][name][1]}

    assert changed_by_a_docstring(code) == {"figures/modular/mine.json"}
    assert changed_by_a_docstring(code + "CAPTION = 'Mine.'\n") == set()


ANALYSIS = """
import sys
import numpy as np
import safetensors.numpy
sys.path.insert(0, "lib")
import my_numbers

def analyse(recording):
    with open("notes.log", "a") as log:
        log.write("measured")
    offset = np.loadtxt("/".join(["data", "offset.txt"]))
    scale = safetensors.numpy.load_file("data/scale.safetensors")["scale"]  # opened outside Python
    return {"size": float(my_numbers.SIZE * scale + offset)}
"""


def test_a_users_analysis_follows_the_modules_and_the_data_that_it_reads(tmp_path):
    from safetensors.numpy import save_file

    checkout = Checkout(tmp_path)
    for folder in ("lib", "data"):
        (tmp_path / folder).mkdir()
    helper, offset, scale = (
        tmp_path / name for name in ("lib/my_numbers.py", "data/offset.txt", "data/scale.safetensors")
    )
    helper.write_text("SIZE = 1\n")
    offset.write_text("10\n")
    save_file({"scale": np.array(1.0)}, scale)
    (tmp_path / "mine.py").write_text(ANALYSIS)
    name, config = "datasets/modular/mlp_add_depth1/seed_0/mine", {"own_analyses": ["mine.py"]}
    target = f"results/smoke/{name}.nc"
    checkout.snakemake(target, "--cores", 1, **config)

    helper.write_text("SIZE = 1  # a comment\n")
    (tmp_path / "notes.log").write_text("")
    assert checkout.would_make(target, **config) == set()
    for path, content in ((helper, b"SIZE = 2\n"), (scale, scale.read_bytes()[:-1] + b"\0")):
        before = path.read_bytes()
        path.write_bytes(content)
        assert checkout.would_make(target, **config) == {name}
        path.write_bytes(before)
    offset.write_text("20\n")
    checkout.snakemake(target, "--cores", 1, **config)
    assert xr.load_dataset(tmp_path / target)["size"] == 21
    assert checkout.would_make(target, **config) == set()

"""Files that a disk, a copy or a full quota has spoiled are named, and remade where that loses nothing."""

import fcntl
import shutil

import pytest

from arithmoscope import load_results

pytestmark = pytest.mark.xdist_group("smoke run")

SMOKE = ("--config", "scale=smoke")
DATASET = "datasets/modular/mlp_add_depth1/seed_0/representations.nc"


def spoil(path, change):
    content = change(path.read_bytes())
    path.unlink()  # a report's files are links to the results
    path.write_bytes(content)


def zero_a_sector(content):
    at = len(content) // 1024 * 512
    return content[:at] + bytes(512) + content[at + 512 :]


def test_each_spoiled_result_is_named_and_remade_as_it_was(run, copied):
    spoiled = {
        DATASET: zero_a_sector,
        "figures/modular/figure_01_clock_and_pizza.png": lambda _: b"",
        "tables/painting/errors.csv": lambda _: b"",
        "tables/modular/table_1.json": lambda content: content.replace(b"Table 1", b"Table 7"),
        "export/decode.onnx": lambda content: content[:-50],
        "report/index.html": lambda content: content[:1000],
    }
    assert "Nothing to do" in copied.cli("status", *SMOKE).stdout
    for name, change in spoiled.items():
        spoil(copied.results / name, change)
    status = copied.cli("status", *SMOKE).stdout
    assert [name for name in spoiled if f"damaged: {name}" not in status] == []

    copied.snakemake("--cores", 1)
    assert "Nothing to do" in copied.cli("status", *SMOKE).stdout
    for name in [*spoiled][1:5]:
        assert (copied.results / name).read_bytes() == (run.results / name).read_bytes(), name
    assert load_results(copied.results, "modular/representations").equals(
        load_results(run.results, "modular/representations")
    )


def test_a_report_without_its_files_is_not_done_nor_are_damaged_images(copied):
    shutil.rmtree(copied.results / "report/files")
    assert copied.would_make() == {"report/index"}
    spoil(copied.results / "data/painting.safetensors", lambda content: content[:-1] + b"\xff")
    assert "damaged: data/painting.safetensors" in copied.cli("status", *SMOKE).stdout


def test_a_damaged_dataset_is_left_alone_if_remaking_it_would_take_training(copied):
    for folder in ("checkpoints", "store"):
        shutil.rmtree(copied.results / folder)
    spoil(copied.results / DATASET, zero_a_sector)
    done = copied.snakemake("--cores", 1, check=False)
    assert (done.returncode, f"{DATASET} is damaged" in done.stdout) == (1, True)
    assert not (copied.results / "checkpoints").exists()


def test_a_dataset_that_cannot_be_locked_is_read_all_the_same(run):
    with (run.results / "datasets/modular/geometry.nc").open("rb") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        assert "explained" in load_results(run.results, "modular/geometry")
        assert run.would_make() == set()

"""One real run of the smoke scale, and what each kind of change then makes stale."""

import csv
import json
import re
import shutil
from functools import partial

import pytest
import xarray as xr
from checkout import broken_links
from legibility import COLUMN, printed

from arithmoscope.cli.pipeline import plan_for
from arithmoscope.studies.calls import read_datasets, without_networks
from arithmoscope.studies.drawing import draw_figure
from arithmoscope.studies.own_analysis import load_module

pytestmark = pytest.mark.xdist_group("smoke run")

REPORT = {"report/index"}
FIGURE = "figures/modular/figure_02_cluster_pca"


def trained(outputs):
    return {name.removeprefix("checkpoints/") for name in outputs if name.startswith("checkpoints/")}


def test_a_second_run_has_nothing_to_do(run):
    assert "Nothing to be done" in run.snakemake("--cores", 1).stdout
    assert "Nothing to do" in run.cli("status", "--config", "scale=smoke").stdout


def test_the_scoreboard_has_every_claim_and_no_verdict(run):
    with (run.results / "tables/claims.csv").open(encoding="utf-8") as file:
        rows = [*csv.DictReader(file)]
    columns = "id study claim paper measured low high networks control control_passes recipe verdict"
    assert [*rows[0]] == columns.split()
    claims = [f"M{number}" for number in range(1, 21)] + [f"P{number}" for number in range(1, 30)]
    assert [*dict.fromkeys(row["id"].split(".")[0] for row in rows)] == claims
    assert len({row["id"] for row in rows}) == len(rows)
    assert {row["verdict"] for row in rows} == {"not run"}
    with (run.results / "tables/verdicts.csv").open(encoding="utf-8") as file:
        assert [(line["id"], line["reading"]) for line in csv.DictReader(file)] == [
            (id, "not run") for id in claims
        ]


def test_one_run_of_fixed_length_gives_the_stopped_network_too(copied):
    rule = {"stop_accuracy": 0, "stop_purity": 0}
    folder = "results/smoke/datasets/modular/mlp_add_depth1{}/seed_0/behaviour.nc"

    def measured(suffix, **training):
        copied.snakemake(folder.format(suffix), "--cores", 1, modular={"training": rule | training})
        return xr.load_dataset(copied.folder / folder.format(suffix)).drop_attrs()

    stopped = measured("")
    assert measured("_stopped", early_stop=False).identical(stopped)
    assert (stopped.epochs, measured("", early_stop=False).epochs) == (50, 100)
    assert not [*copied.results.glob("checkpoints/modular/*_stopped")]


@pytest.mark.parametrize(("study", "figures", "tables"), [("modular", 8, 4), ("painting", 13, 2)])
def test_every_figure_and_table_of_the_paper_has_its_numbered_files(run, study, figures, tables):
    for number in range(1, figures + 1):
        found = run.results.glob(f"figures/{study}/figure_{number:02}_*")
        assert {path.suffix for path in found} >= {".png", ".pdf"}
    for number in range(1, tables + 1):
        found = run.results.glob(f"tables/{study}/table_{number}.*")
        assert {path.suffix for path in found} >= {".csv", ".md", ".tex"}


@pytest.mark.parametrize("study", ["modular", "painting"])
def test_every_figure_of_the_paper_fits_one_column_and_keeps_what_it_shows(run, study):
    faults = {}
    for name, figure in plan_for({"scale": "smoke"}).studies[study].figures.items():
        datasets = read_datasets(run.results / "datasets" / study / f"{read}.nc" for read in figure.reads)
        draw = partial(draw_figure, load_module(figure.module), figure.settings, datasets)
        sheet, clashes = printed(draw, COLUMN)
        assert sheet.figure.get_figwidth() == COLUMN, name
        assert any(sheet.rows()) != bool(without_networks(datasets)), name
        if clashes and not sheet.is_cramped:
            faults[name] = clashes
    assert faults == {}


def test_the_report_is_one_folder_whose_links_all_lead_somewhere(run):
    page = (run.results / "report/index.html").read_text(encoding="utf-8")
    assert page.count("href=") > 100
    assert broken_links(run.results / "report/index.html") == set()
    assert page.index('id="overview"') < page.index('id="scoreboard"') < page.index('class="exhibit"')


def test_datasets_open_in_plain_xarray_and_say_how_they_were_made(run):
    dataset = xr.load_dataset(run.results / "datasets/modular/mlp_add_depth1/seed_0/geometry.nc")
    provenance = json.loads(dataset.attrs["arithmoscope"])
    assert (provenance["format_version"], provenance["seed"]) == (3, 0)
    assert {"jax", "xarray"} <= set(provenance["libraries"])
    assert provenance["code"]
    assert provenance["settings"]["clusters_settings"]["smallest"] == 5


def test_editing_a_figure_redraws_it_and_the_report_even_without_the_checkpoints(copied):
    for folder in ("checkpoints", "store", "data", "export", "logs", "benchmarks"):
        shutil.rmtree(copied.results / folder)
    assert copied.would_make() == set()
    module = copied.module("studies/manifolds/figures/figure_02_cluster_pca.py")
    module.write_text(module.read_text() + '\nCAPTION = "A new caption."\n')
    assert copied.would_make() == {FIGURE} | REPORT
    copied.snakemake("--cores", 1)
    assert "A new caption." in (copied.results / "report/index.html").read_text(encoding="utf-8")
    assert not (copied.results / "checkpoints").exists()
    assert copied.would_make() == set()


def test_editing_an_analysis_reruns_it_and_what_follows_and_trains_nothing(run):
    with run.edited("studies/manifolds/analyses/topology.py"):
        due = run.would_make()
    assert {name.split("/")[-1] for name in due if "/seed_" in name} == {"topology"}
    assert {"datasets/modular/topology", "figures/modular/figure_06_betti_numbers", "tables/claims"} <= due
    assert "figures/modular/figure_08_older_metrics" not in due
    assert not any("painting" in name for name in due)


@pytest.mark.parametrize(
    ("module", "study", "other"),
    [("modular/models/mlp.py", "modular", "painting"), ("painting/models/yat.py", "painting", "modular")],
)
def test_editing_one_studys_model_leaves_the_other_alone(run, module, study, other):
    with run.edited(module):
        due = run.would_make()
    stored = {
        path.relative_to(run.results / "checkpoints") for path in run.results.glob(f"checkpoints/{study}/*/*")
    }
    assert trained(due) == {str(path.with_suffix("")) for path in stored}
    assert not any(other in name for name in due)


def test_comments_and_docstrings_rerun_nothing(run):
    modules = [path.relative_to(run.module("")) for path in run.module("").rglob("*.py")]
    with run.edited(
        *modules, *run.folder.glob("workflow/scripts/*.py"), line='# A comment.\n"""A docstring."""'
    ):
        assert run.would_make() == set()


def test_adding_seeds_trains_only_the_new_ones(run):
    due = run.would_make(modular={"seeds": {"depth_1": 2}}, painting={"seeds": {"joint": 2}})
    architectures = ("mlp_add", "mlp_concat", "attention_0", "attention_1")
    assert trained(due) == {f"modular/{name}_depth1/seed_1" for name in architectures} | {
        "painting/joint/seed_1"
    }
    assert not any("depth1/seed_0/" in name for name in due)


def test_a_setting_reruns_only_what_reads_it(run):
    due = run.would_make(modular={"analysis": {"mmd": {"permutations": 21}}})
    assert {name for name in due if not name.startswith(("tables/", "report/"))} == {
        "datasets/modular/discrepancies"
    }
    due = run.would_make(
        modular={"architectures": {"mlp_add": {"l2_penalty": 0.002}}},
        painting={"training": {"phase2": {"steps": 61}}},
    )
    assert trained(due) == {
        *(f"modular/mlp_add_{name}" for name in ("depth1/seed_0", "depth2/seed_0")),
        *(f"painting/phased/seed_0_phase_{phase}" for phase in (2, 3)),
    }
    assert run.would_make(save_every=5, slurm={"account": "other"}, gpu=True) == set()


def test_copied_results_are_current_until_code_or_settings_differ(copied):
    assert copied.would_make() == set()
    assert trained(copied.would_make(painting={"phased_depth": 2})) == {
        f"painting/phased/seed_0_phase_{phase}" for phase in (1, 2, 3)
    }
    for folder in ("checkpoints", "store"):
        shutil.rmtree(copied.results / folder)
    with copied.edited("modular/training/loop.py"):
        assert "modular/mlp_add_depth1/seed_0" in trained(copied.would_make())


def test_status_says_why_and_keep_keeps_networks_through_a_harmless_edit(copied):
    smoke = ("--config", "scale=smoke")
    status = copied.cli("status", *smoke, "modular.deep_max_epochs=50").stdout
    assert re.search(r"train_modular +\d+ +4 +0", status)
    assert "settings changed: max_epochs: checkpoints/modular/attention_0_depth2/seed_0" in status
    assert "core-hours" in status
    with copied.edited("modular/training/loop.py"):
        assert "code changed: checkpoints/modular/" in copied.cli("status", *smoke).stdout
        assert "Kept" in copied.cli("keep", *smoke).stdout
        assert copied.would_make() == set()
    with copied.edited("modular/training/loop.py", line="ANOTHER_EDIT = True"):
        assert "code changed" in copied.cli("status", *smoke).stdout

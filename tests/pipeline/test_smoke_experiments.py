"""The experiments at the smoke scale, on top of the default run; then the report, and publishing."""

import csv
import json
import re
import shutil

import pytest
from browsers import fits_the_screen
from checkout import Checkout, broken_links

from arithmoscope.report.methods import HEADING, slug
from arithmoscope.store.records import read_provenance, read_record
from arithmoscope.studies.experiments.catalogue import EXPERIMENTS

pytestmark = pytest.mark.xdist_group("smoke run")

SOME = ["contrast", "causes", "clock_by_start"]
STUDIES = ["modular", "painting", *SOME, "pooled_recipe"]


def after(earlier, folder, *targets):
    checkout = Checkout(folder, source=earlier.folder)
    shutil.copytree(earlier.results, checkout.results)
    checkout.snakemake(*targets, "--cores", "all")
    return checkout


@pytest.fixture(scope="module")
def everything(run, tmp_path_factory):
    return after(run, tmp_path_factory.mktemp("everything"), "all", *SOME, "pooled_recipe", "publish")


def read_rows(path):
    with path.open(encoding="utf-8") as file:
        return [*csv.DictReader(file)]


def check_experiment(results, name, report):
    """It has datasets, a figure, rows, and a section in its own report and in the whole one."""
    assert [*results.glob(f"datasets/{name}/*.nc")]
    assert {path.suffix for path in results.glob(f"figures/{name}/*")} >= {".png", ".pdf"}
    rows = read_rows(results / f"tables/{name}/claims.csv")
    number = [*EXPERIMENTS].index(name) + 1
    assert {(row["id"].split(".")[0], row["verdict"]) for row in rows} == {(f"E{number}", "not run")}
    assert any(row["measured"] for row in rows)
    for folder in ("report", f"report/{report}"):
        assert f'<section id="{name}">' in (results / folder / "index.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", SOME)
def test_an_experiment_runs_alone(everything, name):
    check_experiment(everything.results, name, report=name)


@pytest.mark.slow
def test_all_the_experiments_and_the_papers_recipe_run(everything, tmp_path):
    checkout = after(everything, tmp_path, "all", "experiments", "paper_recipe")
    for name in EXPERIMENTS:
        check_experiment(checkout.results, name, report="experiments")
    for report in ("report", "report/experiments", "report/paper_recipe"):
        assert broken_links(checkout.results / report / "index.html") == set()
    page = (checkout.results / "report/index.html").read_text(encoding="utf-8")
    assert "steps 2, max_digits 300 recipe</a>" in page
    assert checkout.would_make("all", "experiments") == set()


def test_the_default_run_has_no_experiment_and_leaves_a_stale_one_out_without_running_it(run, everything):
    assert 'id="causes"' not in (run.results / "report/index.html").read_text(encoding="utf-8")
    assert everything.would_make("all", *SOME) == set()
    assert everything.would_make(experiments={"contrast": 2}) == {"report/index"}
    assert "Nothing to do" in everything.cli("status", "--target", "causes", "--config", "scale=smoke").stdout


def test_every_row_leads_to_its_figure_dataset_and_method(everything):
    for report in ("report", "report/causes", "report/pooled_recipe"):
        assert broken_links(everything.results / report / "index.html") == set()
    page = (everything.results / "report/index.html").read_text(encoding="utf-8")
    claims = dict(re.findall(r'class="claim" id="(\w+)"(.*?)</p>', page, re.DOTALL))
    rows = dict(re.findall(r'<tr id="(E[^"]*)"(.*?)</tr>', page, re.DOTALL))
    assert (len(claims), len(rows) > 20) == (49, True)
    wanted = (r'href="#\w+-\w+">(figure|table)<', r'href="files/methods/', r'\.nc"')
    lacking = [
        name for name, text in (claims | rows).items() if not all(re.search(link, text) for link in wanted)
    ]
    assert lacking == []


def test_the_whole_report_fits_a_phone_with_everything_unfolded(everything, browser):
    page = browser.new_context(viewport={"width": 360, "height": 740}, offline=True).new_page()
    page.goto((everything.results / "report/index.html").as_uri())
    page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
    assert fits_the_screen(page)
    page.locator("#P13").get_by_text("method and control").click()
    assert page.locator(":target").inner_text() == "Knock-outs"
    assert fits_the_screen(page)


def test_snakemakes_own_report_has_the_same_captions(everything):
    everything.snakemake("causes", "--report", "own.html", "--cores", 1)
    record = json.loads((everything.results / "figures/causes/causes.json").read_bytes())
    page = (everything.folder / "own.html").read_text(encoding="utf-8")
    assert record["title"] in page
    assert record["caption"][:100] in page


def test_published_pages_say_what_made_them_and_their_links_lead_somewhere(everything):
    folder = everything.folder / "docs/results"
    assert {path.stem for path in folder.glob("*.md")} == {"README", *STUDIES}
    assert (folder / "claims.csv").read_bytes() == (everything.results / "tables/claims.csv").read_bytes()
    for page in folder.glob("*.md"):
        text = page.read_text(encoding="utf-8")
        assert page.stem == "README" or all(
            word in text for word in ("shows nothing", "| Code |", "cores of")
        )
        for file, anchor in re.findall(r"(?<!\\)\]\(([^)#]*)#?([^)]*)\)", text):
            target = folder / file if file else page
            assert target.is_file(), (page, file)
            assert not anchor or anchor in map(slug, HEADING.findall(target.read_text(encoding="utf-8")))
    assert (
        json.loads((folder / "painting/run.json").read_bytes())["origin"]["settings"]["painting"]["seeds"][
            "joint"
        ]
        == 1
    )


def test_what_is_published_names_each_networks_code_and_is_what_claims_reads(everything):
    folder = everything.folder / "docs/results"
    listed = {row["network"]: row["code"] for row in read_rows(folder / "pooled_recipe/networks.csv")}
    checkpoint = everything.results / "checkpoints/painting/joint_pooled/seed_0.safetensors"
    assert listed == {"joint_pooled/seed_0": read_provenance(checkpoint).code}
    published, local = (
        read_record(place / "verdicts.json")[0] for place in (folder, everything.results / "tables")
    )
    assert [line["claim"] for line in published["rows"]] == [line["claim"] for line in local["rows"]]
    assert str(everything.folder) not in (folder / "verdicts.json").read_text(encoding="utf-8")


def test_publishing_keeps_what_this_run_lacks_and_overwrites_nobodys_pages(everything, copied):
    folder = copied.folder / "docs/results"
    shutil.copytree(everything.folder / "docs/results", folder, dirs_exist_ok=True)
    before = (folder / "causes.md").read_bytes()
    (folder / "painting.md").unlink()
    figure = copied.module("studies/painting/figures/figure_08_knockouts.py")
    figure.write_text(figure.read_text() + '\nCAPTION = "A new caption."\n')
    copied.snakemake("painting", "publish", "--cores", 1)
    assert (folder / "causes.md").read_bytes() == before
    assert "A new caption." in (folder / "painting.md").read_text(encoding="utf-8")
    manual = (copied.folder / "docs/painting.md").read_bytes()
    refused = copied.snakemake("publish", "--cores", 1, check=False, publish_to="docs")
    assert "was not written by `publish`" in refused.stdout
    assert (copied.folder / "docs/painting.md").read_bytes() == manual
    assert (
        "No study here is finished"
        in copied.snakemake("publish", "--cores", 1, check=False, results="none").stdout
    )

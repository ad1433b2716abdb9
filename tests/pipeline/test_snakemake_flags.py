"""Snakemake's own options do what its manual says, with and without its records of the results."""

import ast
import re
import shutil

import pytest
from checkout import REPO, Checkout

NAME = "figures/modular/figure_01_clock_and_pizza"  # it needs no network
FIGURE = f"results/smoke/{NAME}.png"
MODULE = "studies/manifolds/figures/figure_01_clock_and_pizza.py"

pytestmark = pytest.mark.xdist_group("flags")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    checkout = Checkout(tmp_path_factory.mktemp("drawn"))
    checkout.snakemake(FIGURE, "--cores", 1)
    return checkout


@pytest.fixture
def drawn(original, tmp_path):
    return original.duplicate(tmp_path / "copy")


@pytest.mark.parametrize("has_records", [True, False])
def test_touch_accepts_one_edit_and_not_the_next(drawn, has_records):
    if not has_records:
        shutil.rmtree(drawn.folder / ".snakemake")
    record = (drawn.results / f"{NAME}.json").read_bytes()
    with drawn.edited(MODULE):
        drawn.snakemake(FIGURE, "--touch", "--dry-run", "--cores", 1)
        assert drawn.would_make(FIGURE) == {NAME}
        drawn.snakemake(FIGURE, "--touch", "--cores", 1)
        assert drawn.would_make(FIGURE) == set()
        assert "Nothing to do" in drawn.cli("status", FIGURE, *drawn.SMOKE).stdout
    assert (drawn.results / f"{NAME}.json").read_bytes() == record
    with drawn.edited(MODULE, line="ANOTHER_EDIT = True"):
        assert drawn.would_make(FIGURE) == {NAME}


def test_rerun_triggers_list_changes_and_summary_all_see_an_edit_as_a_change_of_params(drawn):
    def listed(kind):
        return FIGURE in drawn.snakemake(FIGURE, "--cores", 1, "--list-changes", kind).stdout

    def summary():
        text = drawn.snakemake(FIGURE, "--cores", 1, "--summary").stdout
        return re.search(rf"^{FIGURE}\t.*", text, re.MULTILINE)[0].split("\t")[-2:]

    assert (listed("params"), summary()) == (False, ["ok", "no update"])
    with drawn.edited(MODULE):
        assert (listed("params"), listed("input"), summary()) == (
            True,
            False,
            ["params changed", "update pending"],
        )
        assert drawn.would_make(FIGURE, "--rerun-triggers", "mtime") == set()
        assert drawn.would_make(FIGURE, "--rerun-triggers", "params") == {NAME}


def test_an_older_result_that_is_put_back_is_stale_though_snakemakes_record_is_not(drawn):
    shutil.copytree(drawn.results, drawn.folder / "backup")
    with drawn.edited(MODULE):
        drawn.snakemake(FIGURE, "--cores", 1)
        shutil.copytree(drawn.folder / "backup", drawn.results, dirs_exist_ok=True)
        assert drawn.would_make(FIGURE) == {NAME}


def test_a_matplotlibrc_redraws_the_figures(drawn):
    plain = (drawn.folder / FIGURE).read_bytes()
    (drawn.folder / "matplotlibrc").write_text("savefig.facecolor: pink\n")
    drawn.snakemake(FIGURE, "--cores", 1)
    assert (drawn.folder / FIGURE).read_bytes() != plain
    assert drawn.would_make(FIGURE) == set()


@pytest.mark.parametrize("keeps_going", [True, False])
def test_a_users_profile_decides_whether_a_failure_stops_the_run(tmp_path, keeps_going):
    checkout = Checkout(tmp_path)
    with (tmp_path / "Snakefile").open("a") as snakefile:
        snakefile.write('\nrule fails:\n    output: "bad.txt"\n    priority: 9\n    shell: "false"\n')
        snakefile.write('\nrule works:\n    output: "good.txt"\n    shell: "touch {output}"\n')
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/config.yaml").write_text(f"cores: 1\nkeep-going: {str(keeps_going).lower()}\n")
    done = checkout.cli("run", "fails", "works", "--profile", "mine", check=False)
    assert (done.returncode, (tmp_path / "good.txt").exists()) == (1, keeps_going)


def test_run_passes_a_double_dash_on(drawn):
    forced = drawn.cli("run", *drawn.SMOKE, "--dry-run", "--forcerun", "figure", "--", FIGURE).stdout
    assert re.findall(r"^(?:local)?rule (\w+):", forced, re.MULTILINE) == ["figure"]


@pytest.mark.parametrize("content", ["{}", "[]", "", '{"folder": 1, "machine": 2}'])
def test_a_lock_file_that_names_no_run_holds_nothing(tmp_path, content):
    from arithmoscope.pipeline.lock import lock_results

    (tmp_path / ".locks").mkdir()
    (tmp_path / ".locks/other.json").write_text(content)
    with lock_results(tmp_path):
        assert len([*tmp_path.glob(".locks/*")]) == 2


def test_a_library_that_cannot_be_imported_is_named(drawn):
    (drawn.folder / "workflow/seaborn.py").write_text("import a_missing_library\n")
    output = drawn.snakemake(FIGURE, "--force", "--cores", 1, check=False).stdout
    assert "a library cannot be imported, so install it again: No module named 'a_missing_library'" in output
    assert "Traceback" not in output


def test_only_one_module_imports_snakemake_and_nothing_assigns_to_a_name_of_it():
    importers = []
    for path in (REPO / "workflow").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom) and re.match(
                r"\w+ snakemake\b", ast.unparse(node)
            ):
                importers.append(path.name)
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                assert not re.search(r"snakemake|workflow", ast.unparse(node.value)), path
    assert importers == ["invocation.py"]
    rules = "".join(path.read_text() for path in REPO.glob("rules/*.smk"))
    assert set(re.findall(r"\bworkflow\.(\w+)", rules)) == {"basedir"}

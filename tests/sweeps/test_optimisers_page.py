"""The manual's comparison of optimisers, on fewer trials and seeds than the page has."""

import pytest
import xarray as xr
import yaml
from commands import call
from manual import block, blocks

from arithmoscope.config.load import load_settings
from arithmoscope.config.studies import Studies

TEXT = block("optimisers.md", "yaml", "tuning:")


def test_each_optimiser_has_the_same_trials_on_a_seed_that_is_not_compared():
    assert TEXT.count("\n") <= 20
    studies = Studies(load_settings(yaml.safe_load(TEXT)))
    tuning, compared = (studies[name].members for name in ("sweep_tuning", "sweep_optimisers"))
    assert (len(tuning), {member.labels["seed"] for member in tuning}) == (4 * 12, {100})
    assert (len(compared), {member.labels["seed"] for member in compared}) == (4 * 3, {0, 1, 2})
    tried = {member.trainings[0].design.key for member in tuning}
    assert {member.trainings[0].design.key for member in compared} <= tried


@pytest.mark.slow
def test_the_page_goes_from_tuning_to_one_figure(tmp_path, monkeypatch, capsys):
    config = yaml.safe_load(TEXT)
    config["sweeps"]["tuning"]["vary"] = {
        "learning_rate": [0.03, 0.3],
        "weight_decay": [0.1],
        "optimiser": ["muon"],
    }
    config["sweeps"]["optimisers"]["seeds"] = 1
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    for command in "".join(blocks("optimisers.md", "sh")).splitlines():
        call(tmp_path, command)
    monkeypatch.chdir(tmp_path)
    exec(block("optimisers.md", "python", "trials"), {})
    assert capsys.readouterr().out == "muon 0.3 0.1\n"
    steps = xr.load_dataset("results/quick/datasets/sweeps/optimisers.nc").steps_to_generalise.isel(seed=0)
    assert steps.sel(case=["Muon", "AdamW"]).values == pytest.approx([22, 38], abs=10)
    assert (tmp_path / "export/optimisers.pdf").stat().st_size > 10_000

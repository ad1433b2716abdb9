from dataclasses import fields, is_dataclass
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arithmoscope.config.files import config_from_arguments, read_config, split_arguments
from arithmoscope.config.limits import LIMITS, checked_studies
from arithmoscope.config.load import load_settings
from arithmoscope.config.reference import reference
from arithmoscope.config.settings import Settings, Slurm
from arithmoscope.errors import UserError
from arithmoscope.painting.settings.training import RECIPES
from arithmoscope.pipeline.resources import request_alone
from arithmoscope.studies.settings.sweep import Sweep
from arithmoscope.studies.settings.user_models import OutsideModel, OwnArchitecture

REPO = Path(__file__).resolve().parents[2]
TEXT = "# réglages\nresults: données\nmodular:\n  architectures:\n    attention_0: {l2_penalty: 1e-4}\n"


def refusal(config):
    with pytest.raises(UserError) as caught:
        checked_studies(load_settings(config))
    return str(caught.value)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"scal": "quick"}, "scal: unknown key; did you mean scale?"),
        ({"modular": {"seeds": {"depth1": 3}}}, "did you mean modular.seeds.depth_1?"),
        ({"modular": {"modulus": 97}}, "did you mean modular.model.modulus?"),
        ({"zzz": 1}, "the keys here are scale, results"),
        ({"scale": "huge"}, "scale: should be 'smoke', 'quick', 'standard' or 'paper', and it is 'huge'"),
        ({"modular.seeds.depth_1": -1}, "modular.seeds.depth_1: should be greater than or equal to 0"),
        ({"modular.seeds.depth_1": True}, "modular.seeds.depth_1: this is not a yes-or-no setting"),
        ({"modular.seeds": 5}, "modular.seeds: 5 stands where a section should, with the keys depth_1"),
        ({"modular.architectures.mlp_add.learning_rate": "fast"}, "learning_rate: should be a valid number"),
        ({"modular.architectures.mlp_add.learning_rate": "nan"}, "learning_rate: should be a finite number"),
        ({"modular.model.heads": 3}, "heads (3) must divide embedding_width (128)"),
        ({"painting.recipe": ["paper"]}, "painting.recipe: should be 'paper', 'pooled' or 'best'"),
        ({"painting.data.mnist_folder": "/no/such/folder"}, "/no/such/folder does not exist"),
        ({"modular.zhong_folder": "/no/such/folder"}, "there is no model_ID.pt in /no/such/folder"),
        ({"modular.analysis.planted.draws": 2 * 10**9}, "planted.draws: should be less than or equal to"),
        ({"modular.analysis.mmd.permutations": 5 * 10**9}, "permutations: should be less than or equal to"),
        ({"modular.training.train_fraction": 1e-5}, "train_fraction of 1e-05 leaves none of the 3481 pairs"),
        ({"modular.training.train_fraction": 0.99999}, "for testing"),
        ({"modular.model.modulus": 2}, "modular.model.modulus: should be at least 3"),
        ({"modular.model.modulus": 10**400}, "is past the limit of 257"),
        ({"painting.data.validation_digits": 60_001}, "Lower painting.data.validation_digits to 54200"),
        ({"results": __file__}, "test_settings.py is a file, where a folder is needed"),
        ({"results": "~nosuch/x"}, "results: there is no user nosuch"),
        ({"results": "out/{run}"}, "results: Snakemake would take the braces"),
        ({"results": "$NO_SUCH_PLACE/x"}, "the environment variable NO_SUCH_PLACE is not set"),
        ({"modular.outside_models": [{"name": "Attention-1_0", "file": __file__}]}, "Attention-1_0 is taken"),
        ({"modular.exclude": ["mlp_add_depth1/seed_9"]}, "no network named mlp_add_depth1/seed_9"),
    ],
)
def test_a_bad_config_is_refused_with_its_key_and_what_is_allowed(config, message):
    assert message in refusal(config)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("modular.model.modulus", 1009),
        ("modular.model.hidden_width", 100_000),
        ("modular.seeds.depth_1", 10**9),
        ("modular.analysis.homology.landmarks", 3481),
        ("painting.seeds.phased", 5000),
    ],
)
def test_settings_past_the_limits_are_refused_with_an_estimate(key, value):
    message = refusal({key: value})
    assert f"{key}: {value:,} is past the limit of" in message
    assert "core-hours" in message


def test_a_recipe_and_a_scale_are_starting_points():
    loaded = load_settings({"painting": {"recipe": "best", "training": {"joint": {"steps": 7}}}})
    assert loaded.painting.training.joint.steps == 7
    assert loaded.painting.training.joint.distortion == RECIPES["best"].joint.distortion > 0
    assert load_settings({"scale": "paper"}).painting.training == RECIPES["paper"]
    assert load_settings({"scale": "paper"}).modular.seeds.depth_1 == 703


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n").encode("cp1252"),
        TEXT.replace("  ", "\N{NO-BREAK SPACE} ").encode(),
        '{\n\t"results": "données",\n\t"modular.architectures.attention_0.l2_penalty": 1e-4\n}'.encode(),
    ],
)
def test_files_work_as_people_save_them(tmp_path, content):
    (tmp_path / "my config.yaml").write_bytes(content)
    loaded = load_settings(read_config(tmp_path / "my config.yaml"))
    attention = loaded.modular.architectures.attention_0
    assert (loaded.results, attention.l2_penalty) == ("données", 1e-4)
    assert (attention.attention_rate, attention.learning_rate) == (0, 2.5e-4)


@pytest.mark.parametrize("name", ["/data/SãoPaulo", "RésultatsFinaux", "hansMüller/out", "結果"])
def test_valid_utf_8_is_never_read_as_anything_else(tmp_path, name):
    (tmp_path / "config.yaml").write_bytes(f"results: {name}\n".encode())
    assert read_config(tmp_path / "config.yaml") == {"results": name}


def test_a_comment_may_be_in_any_encoding(tmp_path):
    (tmp_path / "config.yaml").write_bytes("# 設定、その一\nscale: smoke\n".encode("shift_jis"))
    assert read_config(tmp_path / "config.yaml") == {"scale": "smoke"}


@pytest.mark.parametrize(
    "config",
    [
        {"modular.training": {"batch_size": 10**8, "check_every": 10**8, "max_epochs": 10**8}},
        {"modular.analysis": {"homology.components": 1024, "bottleneck.pairs": 10**6}},
        {"painting": {"data.max_digits": 10**8, "training.joint": {"painted": 10**5, "checks": 10**5}}},
        {"modular.model": {"modulus": 257, "hidden_width": 4096}},
        {"experiments": {"check_every": 1, "max_epochs": 200_000}},
    ],
)
def test_what_the_first_release_planned_still_plans(config):
    assert checked_studies(load_settings(config))["modular"].members


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("scale: quick\nscale: smoke\n", "line 2: scale is given twice"),
        ("modular:\n\tblock: 2\n", "Use spaces, not tabs"),
        ("scale=quick\n", "must hold lines of `key: value`"),
        ("scale: !!python/object/apply:os.getcwd []\n", "line 1: could not determine a constructor"),
        ("\0\1\2", "is not text"),
    ],
)
def test_a_broken_file_is_refused_with_its_line(tmp_path, text, message):
    (tmp_path / "config.yaml").write_text(text)
    with pytest.raises(UserError, match=message):
        read_config(tmp_path / "config.yaml")


def test_the_examples_in_config_yaml_are_real_settings(tmp_path):
    (tmp_path / "all.yaml").write_text((REPO / "config.yaml").read_text().replace("\n  # ", "\n  "))
    loaded = load_settings(read_config(tmp_path / "all.yaml"))
    assert (loaded.modular.model.modulus, loaded.painting.recipe, loaded.slurm.partition) == (
        97,
        "paper",
        "cpu",
    )


def test_options_override_files_which_override_the_folders_config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("config.yaml").write_text("scale: standard\ngpu: true\nresults: a\n")
    Path("more.yaml").write_text("scale: paper\nresults: b\n")
    arguments = ["--config", "scale=smoke", "modular.block=010", "--configfile", "more.yaml"]
    assert config_from_arguments(arguments) == {
        "scale": "smoke",
        "gpu": True,
        "results": "b",
        "modular": {"block": 10},
    }
    assert split_arguments(["-n", *arguments, "modular", "--cores", "1"])[1] == [
        "-n",
        "modular",
        "--cores",
        "1",
    ]


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.floats(1e-9, 10), st.sampled_from(["e", "E", "g", ".12f"]))
def test_a_number_is_a_number_however_it_is_written(value, spelling):
    text = format(value, spelling)
    config, _ = split_arguments(["--config", f"modular.architectures.mlp_add.learning_rate={text}"])
    assert load_settings(config).modular.architectures.mlp_add.learning_rate == float(text)


def test_the_manual_lists_the_settings_as_they_are_declared():
    assert (REPO / "docs/settings.md").read_text(encoding="utf-8").endswith(reference())


def test_names_arrive_as_typed_and_numbers_as_numbers(tmp_path, monkeypatch):
    monkeypatch.setenv("SCRATCH", "/scratch/me")
    (tmp_path / "config.yaml").write_text("""
results: 2.50
publish_to: $SCRATCH/x
slurm: {account: 00417, partition: no, gpu_partition: 1e3}
own_analyses:
  # - spectrum.py
modular:
  training.max_epochs: 1e3
  own_architectures: [{name: 007, source: "a.py:A", options: {gain: 1e-3, label: "1e-3", file: $HOME}}]
  outside_models:
    - name: mine
      file: mine.pt
      layers:
        # - first
sweeps: {010: {}}
""")
    loaded = load_settings(read_config(tmp_path / "config.yaml"))
    assert (loaded.results, loaded.publish_to, loaded.own_analyses) == ("2.50", "/scratch/me/x", ())
    assert (loaded.slurm.account, loaded.slurm.partition, loaded.slurm.gpu_partition) == (
        "00417",
        "no",
        "1e3",
    )
    assert (loaded.modular.training.max_epochs, [*loaded.sweeps]) == (1000, ["010"])
    (architecture,) = loaded.modular.own_architectures
    assert (architecture.name, architecture.options) == (
        "007",
        {"gain": 0.001, "label": "1e-3", "file": "$HOME"},
    )
    assert loaded.modular.outside_models[0].layers == ()
    assert split_arguments(["--config", "mine=[1_000, -.5]"])[0] == {"mine": [1000, -0.5]}
    assert split_arguments(["--config", "slurm.account=00417"])[0] == {"slurm": {"account": "00417"}}


def numeric_settings(section, at=""):
    for field in fields(section):
        if is_dataclass(value := getattr(section, field.name)):
            yield from numeric_settings(value, f"{at}{field.name}.")
        elif {"ge", "gt"} & field.metadata.keys():
            yield at + field.name, field


NUMERIC = dict(numeric_settings(Settings()))


def test_every_count_has_an_upper_limit():
    entries = (OutsideModel(name="a", file="a"), OwnArchitecture("a", "a.py:A"), Sweep())
    numeric = NUMERIC | {
        key: field for entry in entries for key, field in numeric_settings(entry, f"{type(entry)}.")
    }
    counts = {key: field for key, field in numeric.items() if field.type in (int, int | None)}
    assert len(counts) > 100
    assert [key for key, field in counts.items() if "le" not in field.metadata and key not in LIMITS] == []


def extremes(key):
    limits = [value for name, value in NUMERIC[key].metadata.items() if name in ("ge", "gt", "le", "lt")]
    return st.tuples(st.just(key), st.sampled_from([*limits, 1e-300, 0.5, 1, 2, 3, 7, 1e300]))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(sorted(NUMERIC)).flatmap(extremes), min_size=1, max_size=3))
def test_whatever_passes_validation_plans(changes):
    try:
        studies = checked_studies(load_settings({"scale": "smoke", **dict(changes)}))
    except UserError:
        return
    for study in studies.values():
        costs = [*study.summary_costs.values()]
        for member in study.members[:: max(1, len(study.members) // 20)]:
            costs += [study.analysis_cost(name, member) for name in study.analyses]
            costs += [training.cost for training in member.trainings]
            assert all(training.design.plain for training in member.trainings)
        assert all(request_alone(cost, Slurm()).minutes > 0 and cost.mem_mb > 0 for cost in costs)

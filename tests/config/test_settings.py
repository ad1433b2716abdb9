from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arithmoscope.config.files import config_from_arguments, read_config, split_arguments
from arithmoscope.config.limits import checked_studies
from arithmoscope.config.load import load_settings
from arithmoscope.config.reference import reference
from arithmoscope.errors import UserError
from arithmoscope.painting.settings.training import RECIPES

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

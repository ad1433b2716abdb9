"""painters/: final weights alone are enough to lay a phased painter out as the pipeline left it."""

import json
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pytest
from checkout import REPO

import arithmoscope
from arithmoscope.painting.settings.training import RECIPES
from arithmoscope.store.checkpoints import checkpoint_digest, read_header

RESULTS = Path(__file__).parent / "version_1/run/results/smoke"


def archive(*arguments):
    command = [sys.executable, REPO / "painters/archive.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_unpacking_gives_back_every_phase_and_says_when_it_cannot(tmp_path):
    where = ("--archive", tmp_path / "archive")
    assert archive("pack", RESULTS, "phased/seed_0_phase_3", *where).returncode == 0
    described = tmp_path / "archive/phased/seed_0_phase_3.json"
    rest = json.loads(described.read_bytes())
    rest["phases"]["phased/seed_0_phase_2"]["untrained"] = []
    described.write_text(json.dumps(rest))

    warnings = archive("unpack", tmp_path / "out", *where).stderr
    assert "seed_0_phase_2.safetensors is not bit for bit the original" in warnings
    for phase in (1, 3):
        name = f"checkpoints/painting/phased/seed_0_phase_{phase}.safetensors"
        assert name not in warnings
        assert checkpoint_digest(tmp_path / "out" / name) == checkpoint_digest(RESULTS / name)
        assert read_header(tmp_path / "out" / name) == read_header(RESULTS / name)
    assert "has painters or images of its own" in archive("unpack", tmp_path / "out", *where).stderr


@pytest.mark.parametrize("path", sorted(REPO.glob("painters/*/*.safetensors")), ids=lambda path: path.stem)
def test_a_committed_painter_was_trained_by_the_papers_recipe_and_opens(path):
    settings = read_header(path)[1].settings
    stage = "joint" if settings["stage"] == "joint" else f"phase{settings['stage']}"
    assert settings["schedule"] == asdict(getattr(RECIPES["paper"], stage))
    assert asdict(arithmoscope.load_painter(path).settings) == settings["model"]

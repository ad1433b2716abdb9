"""Running commands from a copy of this tree, as a user would."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

REPO = Path(__file__).resolve().parents[1]
PARTS = ("workflow", "rules", "profiles", "envs", "docs", "Snakefile", "config.yaml")


class Ran(NamedTuple):
    seconds: float
    megabytes: float  # of its largest process
    output: str


class Tree:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        subprocess.run([sys.executable, "-m", "compileall", "-q", folder / "workflow"], check=True)

    def arithmoscope(self, *arguments: object) -> Ran:
        return self.run(sys.executable, "-m", "arithmoscope", *arguments)

    def run(self, *arguments: object) -> Ran:
        meter = self.folder.with_suffix(".used")
        command = [sys.executable, Path(__file__).with_name("meter.py"), meter, *arguments]
        environment = os.environ | {"PYTHONPATH": str(self.folder / "workflow")}
        done = subprocess.run(
            [*map(str, command)], cwd=self.folder, env=environment, capture_output=True, text=True
        )
        if done.returncode:
            raise RuntimeError(
                f"{arguments} in {self.folder} ended with {done.returncode}:\n{done.stderr[-3000:]}"
            )
        seconds, megabytes = map(float, meter.read_text().split())
        return Ran(seconds, megabytes, done.stdout or done.stderr)


@contextmanager
def this_tree() -> Iterator[Tree]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name, "ours")
        folder.mkdir()
        for part in PARTS:
            (shutil.copytree if (REPO / part).is_dir() else shutil.copy)(REPO / part, folder / part)
        yield Tree(folder)

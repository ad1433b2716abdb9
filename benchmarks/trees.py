"""Running commands from a copy of this tree, or of the last release, as a user would."""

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
RELEASE = "a965d73"
PARTS = ("workflow", "rules", "profiles", "envs", "docs", "Snakefile", "config.yaml")


class Ran(NamedTuple):
    seconds: float
    megabytes: float  # of its largest process
    output: str


class Tree:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        subprocess.run([sys.executable, "-m", "compileall", "-q", folder / "workflow"], check=True)

    def arithmoscope(self, *arguments: object, status: int = 0) -> Ran:
        return self._python("-m", "arithmoscope", *arguments, status=status)

    def snakemake(self, *arguments: object) -> Ran:
        return self._python("-m", "snakemake", *arguments, status=0)

    def _python(self, *arguments: object, status: int) -> Ran:
        meter = self.folder.with_suffix(".used")
        command = [sys.executable, Path(__file__).with_name("meter.py"), meter, sys.executable, *arguments]
        environment = os.environ | {"PYTHONPATH": str(self.folder / "workflow")}
        done = subprocess.run(
            [*map(str, command)], cwd=self.folder, env=environment, capture_output=True, text=True
        )
        if done.returncode != status:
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


@contextmanager
def released_tree() -> Iterator[Tree]:
    """Unpack the release from git's history, which needs a full clone."""
    with tempfile.TemporaryDirectory() as name:
        archive = Path(name, "release.tar")
        subprocess.run(["git", "-C", REPO, "archive", "--output", archive, RELEASE], check=True)
        shutil.unpack_archive(archive, Path(name, "release"))
        yield Tree(Path(name, "release"))

"""A private copy of the project, in which a test can edit code and run real Snakemake."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from arithmoscope.cli.pipeline import plan_for

REPO = Path(__file__).resolve().parents[1]
# Most of a tiny network's job is compiling, which takes under half as long without XLA's optimisations.
QUICK_COMPILING = {"XLA_FLAGS": "--xla_backend_optimization_level=0 --xla_cpu_use_fusion_emitters=false"}


class Run(subprocess.Popen):
    def wait_for(self, condition):
        while not condition():
            assert self.poll() is None
            time.sleep(0.005)


class Checkout:
    SMOKE = ("--config", "scale=smoke")

    def __init__(self, folder, environment=None, source=REPO):
        self.folder = folder
        for name in ("workflow", "rules", "profiles", "envs"):
            shutil.copytree(source / name, folder / name)
        shutil.copytree(source / "docs", folder / "docs", ignore=shutil.ignore_patterns("results", "*.png"))
        (folder / "docs/results").mkdir()
        for name in ("Snakefile", "config.yaml", "docs/results/verdicts.json"):
            shutil.copy(source / name, folder / name)
        self.results = folder / "results" / "smoke"
        self.environment = {
            **(environment or os.environ),
            **QUICK_COMPILING,
            "PYTHONPATH": str(folder / "workflow"),
        }

    def duplicate(self, folder):
        """The same working folder in another place, with its results and Snakemake's records."""
        copy = Checkout(folder, self.environment, self.folder)
        for name in ("results", ".snakemake"):
            shutil.copytree(self.folder / name, folder / name)
        return copy

    def command(self, *arguments, **config):
        text = json.dumps({"scale": "smoke", **config})
        (self.folder / "test.json").write_text(text)
        return [sys.executable, "-m", "snakemake", *map(str, arguments), "--configfile", "test.json"]

    def call(self, command, check=True):
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=self.environment,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        assert not check or done.returncode == 0, done.stdout[-6000:]
        return done

    def snakemake(self, *arguments, check=True, **config):
        return self.call(self.command(*arguments, **config), check)

    @contextmanager
    def running(self, *arguments, **config):
        """Snakemake in the background, in a process group of its own."""
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        command = self.command(*arguments, **config)
        run = Run(command, cwd=self.folder, env=self.environment, start_new_session=True, **quiet)
        try:
            yield run
        finally:
            with suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)
            run.wait()

    def cli(self, *arguments, check=True):
        return self.call([Path(sys.executable).with_name("arithmoscope"), *arguments], check)

    def would_make(self, *targets, **config):
        """The first output of each job that a run would do, without its folder or suffix."""
        text = self.snakemake(*targets, "--dry-run", "--cores", 1, **config).stdout
        return set(re.findall(r"^ +output: results/smoke/([^,\n]+)\.\w+(?:,|$)", text, re.MULTILINE))

    def module(self, name):
        return self.folder / "workflow" / "arithmoscope" / name

    @contextmanager
    def edited(self, *modules, line="EDITED = True"):
        originals = {self.module(name): self.module(name).read_text() for name in modules}
        for path, text in originals.items():
            path.write_text(f"{text}\n{line}\n")
        try:
            yield
        finally:
            for path, text in originals.items():
                path.write_text(text)

    def stored(self):
        """The bytes of each file of the store."""
        return {path: path.read_bytes() for path in self.results.glob("store/*/*")}


def planned_jobs(config, target="all"):
    """Each job behind a target's report, and its fingerprint, by its first output."""
    plan = plan_for(config, target)
    waiting = [plan.job("report/index" if target == "all" else f"report/{target}/index")]
    jobs = {}
    for job in waiting:
        if job.outputs[0] not in jobs:
            jobs[job.outputs[0]] = job, plan.fingerprints.of(job)
            waiting += [file.job for file in job.needs]
    return jobs


def broken_links(page, root=None):
    """The links of a report's page that leave the report's folder, or lead to no file or anchor."""

    @cache
    def anchors(path):
        return set(re.findall(r' id="([^"]+)"', path.read_text(encoding="utf-8")))

    def works(link):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        inside = target.resolve().is_relative_to((root or page.parent).resolve())
        return inside and target.is_file() and (not anchor or "=" in anchor or anchor in anchors(target))

    text = re.sub(r'<a href="https://[^"]+"', "", page.read_text(encoding="utf-8"))  # a citation
    links = set(re.findall(r'(?:href|src)="([^"]+)"', text)) - {"data:,"}
    return {link for link in links if not works(link)}

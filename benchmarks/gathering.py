"""Gathering ten times the seeds, against ten gatherings of the few."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from arithmoscope.instruments.alignment import phase_alignment
from arithmoscope.instruments.fits import cluster_fits
from arithmoscope.instruments.stages import find_stages
from arithmoscope.modular.settings.analysis import ClusterSettings
from arithmoscope.store.datasets import read_dataset, write_dataset
from arithmoscope.store.provenance import Provenance
from benchmarks.harness import Row

FEW, KINDS, MODULUS, NEURONS = 40, 4, 59, 1024
JOB = """
import sys, time
from pathlib import Path
from arithmoscope.store.datasets import write_dataset
from arithmoscope.store.provenance import Provenance
from arithmoscope.studies.gather import gather_files
folder, seeds = Path(sys.argv[1]), range(int(sys.argv[2]))
paths, labels = [folder / f"{seed}.nc" for seed in seeds], [{"network": f"seed_{seed}"} for seed in seeds]
write_dataset(folder / "all.nc", gather_files(paths, labels, []), Provenance())
status = Path("/proc/self/status")  # getrusage would count the parent's memory
print(time.process_time(), status.read_text().split("VmHWM:")[1].split()[0] if status.exists() else "nan")
"""


def rows() -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for seed in range(10 * FEW):
            if seed < KINDS:
                _write_network(folder / f"{seed}.nc", seed)
            else:
                shutil.copyfile(folder / f"{seed % KINDS}.nc", folder / f"{seed}.nc")
        few_s, few_mb = _gather(folder, FEW)
        many_s, many_mb = _gather(folder, 10 * FEW)
    activations_mb = MODULUS**2 * NEURONS * 4 / 1e6
    note = (
        f"Whole jobs, start-up included. Each further network adds {(many_mb - few_mb) / (9 * FEW):.2f} MB "
        f"of memory, where its activations would take {activations_mb:.0f}."
    )
    return [Row(f"gathering {10 * FEW} networks, against 10 × {FEW}", [(10 * few_s, many_s)], 1, note)]


def _write_network(path: Path, seed: int) -> None:
    """The largest per-network dataset, of simple neurons at frequencies that differ between networks."""
    rng = np.random.default_rng(seed)
    frequencies = rng.choice(rng.choice(np.arange(1, 30), 6, replace=False), NEURONS)
    angles = 2 * np.pi * np.outer(np.arange(MODULUS), frequencies) / MODULUS
    left, right = np.cos(angles + rng.uniform(0, 2 * np.pi, (2, 1, NEURONS))).astype(np.float32)
    pre = left[:, None] + right
    stages = find_stages([pre], ClusterSettings())
    write_dataset(path, cluster_fits(stages).merge(phase_alignment(stages, pre.clip(min=0))), Provenance())


def _gather(folder: Path, count: int) -> tuple[float, float]:
    """The job's CPU seconds and peak megabytes."""
    seconds, kilobytes = subprocess.check_output([sys.executable, "-c", JOB, str(folder), str(count)]).split()
    if read_dataset(folder / "all.nc").sizes["network"] != count:
        raise RuntimeError(f"Gathering {count} networks did not give {count}.")
    return float(seconds), float(kilobytes) / 1000

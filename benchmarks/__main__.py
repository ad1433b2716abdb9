"""`python -m benchmarks [NAME…]` runs each benchmark against its baseline, on one core."""

import argparse
import json
import os
import platform
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from benchmarks.harness import Row, peak_flops

ON_ANY_MACHINE = (
    "recipes",
    "scaling",
    "sweep",
    "painter",
    "modular_epoch",
    "interventions",
    "language",
    "symmetricity",
    "mmd",
    "homology",
    "null",
    "gathering",
)
FOR_A_GPU = ("seed_block", "painter_gpu")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(ON_ANY_MACHINE + FOR_A_GPU))
    parser.add_argument("--out", type=Path, default=Path("results/benchmarks.json"))
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - {*ON_ANY_MACHINE, *FOR_A_GPU}:
        parser.error(f"there is no benchmark {min(unknown)}")
    # Set before any numerical library is imported.
    for variable in ("PJRT_NPROC", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ[variable] = "1"
    if not set(arguments.names) & set(FOR_A_GPU):
        os.environ["JAX_PLATFORMS"] = "cpu"

    peak = peak_flops()
    hardware = f"{_processor()}; one core; {peak / 1e9:.0f} GFLOP/s in a large matrix product"
    titles = f"{'baseline s':>12}{'ours s':>10}{'ratio':>9}{'spread':>16}{'target':>8}{'of peak':>9}"
    print(f"{hardware}\n\n{'work':<58}{titles}")
    rows: list[Row] = []
    for name in arguments.names or ON_ANY_MACHINE:
        for row in import_module(f"benchmarks.{name}").rows():
            share = f"{row.flops / row.ours_s / peak:.0%}" if row.flops else ""
            missed = "" if row.ratio >= row.target else "  missed"
            spread = f"{row.ratios[0]:.2f}–{row.ratios[-1]:.2f}" if len(row.turns) > 1 else "one turn"
            times = f"{row.baseline_s:>12.4g}{row.ours_s:>10.4g}{row.ratio:>9.2f}{spread:>16}{row.target:>8g}"
            line = f"{row.work:<58}{times}{share:>9}{missed}"
            if row.note:
                line += f" \n    {row.note}"
            print(line)
            sys.stdout.flush()
            rows.append(row)
            _save(arguments.out, hardware, rows, peak)


def _save(path: Path, hardware: str, rows: Sequence[Row], peak: float) -> None:
    saved = [
        {
            name: getattr(row, name)
            for name in ("work", "baseline_s", "ours_s", "ratio", "ratios", "target", "note")
        }
        | {"share_of_peak": row.flops and row.flops / row.ours_s / peak}
        for row in rows
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"hardware": hardware, "rows": saved}, indent=1) + "\n")


def _processor() -> str:
    import jax

    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    accelerator = "" if jax.default_backend() == "cpu" else f", with {jax.devices()[0].device_kind}"
    return (names[0] if names else platform.machine()) + accelerator


if __name__ == "__main__":
    main()

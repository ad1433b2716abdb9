"""Move painters between a results folder and this one, which holds only each painter's final weights.

A phase leaves every other part as it was, so the earlier phases of a painter are its final weights and its
untrained ones. They are rebuilt from those, and checked against the digests of the originals.
"""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import typer

from arithmoscope.errors import UserError
from arithmoscope.painting.data.datafile import save_data
from arithmoscope.painting.data.prepare import prepare
from arithmoscope.painting.models.checkpoint import KIND, initial_painter
from arithmoscope.painting.settings.data import DataSettings
from arithmoscope.painting.settings.model import PainterSettings
from arithmoscope.store.atomic import write_atomically
from arithmoscope.store.checkpoints import (
    Checkpoint,
    checkpoint_digest,
    read_checkpoint,
    read_header,
    write_checkpoint,
)
from arithmoscope.store.provenance import Provenance
from arithmoscope.store.sections import restore_settings
from arithmoscope.store.trees import named_arrays

HERE = Path(__file__).parent
CHECKPOINTS, IMAGES = "checkpoints/painting", "data/painting.safetensors"

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.command()
def pack(results: Path, name: str, archive: Path = HERE) -> None:
    """Add a finished painter, such as phased/seed_0_phase_3 or joint/seed_0, from one scale's results."""
    path = results / CHECKPOINTS / f"{name}.safetensors"
    final, painter = read_checkpoint(path, KIND), name.removesuffix("_phase_3")
    phases = [f"{painter}_phase_{phase}" for phase in (1, 2)] if painter != name else []
    rest = {
        "images": {
            "provenance": asdict(read_header(results / IMAGES)[1]),
            "digest": checkpoint_digest(results / IMAGES),
        },
        "phases": {
            phase: _describe_phase(results / CHECKPOINTS / f"{phase}.safetensors", final) for phase in phases
        },
    }
    write_atomically(archive / f"{name}.safetensors", path.read_bytes())
    write_atomically(archive / f"{name}.json", json.dumps(rest, indent=1) + "\n")


@app.command()
def unpack(results: Path, archive: Path = HERE) -> None:
    """Lay every painter and its images out in a new results folder, such as results/paper."""
    if any((results / name).exists() for name in (CHECKPOINTS, IMAGES)):
        raise UserError(f"{results} has painters or images of its own. Name a folder that has none.")
    # The images take their provenance from a painter that names no inputs, and so has no other tie to them.
    for path in sorted(archive.glob("*/*.safetensors"), key=lambda p: (bool(read_header(p)[1].inputs), p)):
        final, rest = read_checkpoint(path, KIND), json.loads(path.with_suffix(".json").read_bytes())
        if not (results / IMAGES).exists():
            _rebuild_images(results / IMAGES, **rest["images"])
        for name, phase in rest["phases"].items():
            _rebuild_phase(results / CHECKPOINTS / f"{name}.safetensors", final, phase)
        write_atomically(results / CHECKPOINTS / path.relative_to(archive), path.read_bytes())
        print(f"Unpacked {path.relative_to(archive).with_suffix('')}.")


def _describe_phase(path: Path, final: Checkpoint) -> dict[str, Any]:
    phase = read_checkpoint(path, KIND)
    weights = (name for name in phase.arrays if name.startswith("model/"))
    return {
        "about": phase.about,
        "provenance": asdict(phase.provenance),
        "digest": checkpoint_digest(path),
        "untrained": [name for name in weights if not np.array_equal(phase.arrays[name], final.arrays[name])],
        "history": {name: [str(x.dtype), x.tolist()] for name, x in phase.under("history").items()},
    }


def _rebuild_phase(path: Path, final: Checkpoint, phase: dict[str, Any]) -> None:
    provenance, sizes = (
        Provenance(**phase["provenance"]),
        restore_settings(PainterSettings, phase["about"]["model"]),
    )
    untrained = named_arrays(initial_painter(sizes, provenance.settings["seed"]), "model")
    arrays = {name: (untrained if name in phase["untrained"] else final.arrays)[name] for name in untrained}
    arrays |= {f"history/{name}": np.array(x, dtype) for name, (dtype, x) in phase["history"].items()}
    write_checkpoint(path, Checkpoint(arrays, phase["about"], provenance))
    _compare(path, phase["digest"], "its untrained parts were drawn otherwise on this machine")


def _rebuild_images(path: Path, provenance: dict[str, Any], digest: str) -> None:
    save_data(
        path,
        prepare(restore_settings(DataSettings, provenance["settings"]["data"])),
        Provenance(**provenance),
    )
    _compare(path, digest, "the glyphs were drawn otherwise on this machine")


def _compare(path: Path, digest: str, likely_cause: str) -> None:
    if checkpoint_digest(path) != digest:
        print(
            f"Warning: {path} is not bit for bit the original. Most likely {likely_cause}.", file=sys.stderr
        )


if __name__ == "__main__":
    try:
        app()
    except UserError as error:
        sys.exit(f"Error: {error}")

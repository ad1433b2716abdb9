"""The painters that a command is to use: those that the user names, this folder's, or shipped ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from arithmoscope.config.files import config_from_arguments
from arithmoscope.config.load import load_settings, results_root
from arithmoscope.config.settings import Settings
from arithmoscope.painting.data.datafile import load_data
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.data.prepare import prepare
from arithmoscope.painting.models.checkpoint import load_painter
from arithmoscope.painting.models.painter import Painter, decoder_of
from arithmoscope.painting.models.requirements import require_papers_task
from arithmoscope.painting.settings.data import DataSettings
from arithmoscope.report.sources import SHIPPED_PAINTERS

JOINT, PHASED = "joint/seed_0.safetensors", "phased/seed_0_phase_3.safetensors"
CHECKPOINTS, IMAGES = "checkpoints/painting", "data/painting.safetensors"


@dataclass(frozen=True)
class ChosenPainter:
    """A painter with its images. `root` is the results folder that its checkpoint lies in, if any."""

    path: Path
    root: Path | None
    model: Painter
    data: PaintingData
    whose: str  # a sentence

    @property
    def is_shipped(self) -> bool:
        return self.path.is_relative_to(SHIPPED_PAINTERS)


def choose_painter(checkpoint: Path | None, preferred: Sequence[str]) -> ChosenPainter:
    """Load a painter with the images of its own run, or else with the default ones."""
    path, whose = (checkpoint, f"The painter is {checkpoint}.") if checkpoint else _own_or_shipped(preferred)
    model = load_painter(path)
    decoder_of(model)
    require_papers_task(model)
    root = next((folder for folder in path.absolute().parents[3:4] if (folder / IMAGES).is_file()), None)
    data = load_data(root / IMAGES) if root else prepare(DataSettings())
    return ChosenPainter(path, root, model, data, whose)


def choose_painters(checkpoints: Sequence[Path], names: Sequence[str]) -> list[ChosenPainter]:
    """Load every checkpoint, or else a painter for each of `names`, with this folder's own first."""
    if checkpoints:
        return [choose_painter(checkpoint, ()) for checkpoint in checkpoints]
    painters = [choose_painter(None, [name]) for name in names]
    return sorted(painters, key=lambda painter: painter.is_shipped)


def settings_here() -> Settings:
    return load_settings(config_from_arguments([]))


def _own_or_shipped(names: Sequence[str]) -> tuple[Path, str]:
    root = results_root(settings_here())
    for name in names:
        if (path := root / CHECKPOINTS / name).exists():
            return path, f"The painter is this folder's own: {path}."
    others = [path for name in names for path in sorted(root.parent.glob(f"*/{CHECKPOINTS}/{name}"))]
    remedy = f"pass --checkpoint {others[0]}" if others else "train one with `arithmoscope run painting`"
    return SHIPPED_PAINTERS / names[0], (
        f"The painter is the {Path(names[0]).parent} one that comes with arithmoscope, trained by the "
        f"paper's recipe. To use your own, {remedy}."
    )

"""The painter that a command is to use: the one that the user names, or else one of the pipeline's."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from arithmoscope.config.files import config_from_arguments
from arithmoscope.config.load import load_settings, results_root
from arithmoscope.config.settings import Settings
from arithmoscope.errors import UserError
from arithmoscope.painting.data.datafile import load_data
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.data.prepare import prepare
from arithmoscope.painting.models.checkpoint import load_painter
from arithmoscope.painting.models.painter import Painter, decoder_of
from arithmoscope.painting.models.requirements import require_papers_task
from arithmoscope.painting.settings.data import DataSettings

JOINT = "checkpoints/painting/joint/seed_0.safetensors"
PHASED = "checkpoints/painting/phased/seed_0_phase_3.safetensors"
IMAGES = "data/painting.safetensors"


@dataclass(frozen=True)
class ChosenPainter:
    """`root` is the results folder that the checkpoint lies in, if it lies in one."""

    path: Path
    root: Path | None
    model: Painter
    data: PaintingData


def choose_painter(checkpoint: Path | None, preferred: Sequence[str]) -> ChosenPainter:
    """A painter comes with the images of its own run, or else with the default ones."""
    path = checkpoint or _first_trained(preferred)
    model = load_painter(path)
    decoder_of(model)
    require_papers_task(model)
    root = next((folder for folder in path.absolute().parents[3:4] if (folder / IMAGES).is_file()), None)
    return ChosenPainter(path, root, model, load_data(root / IMAGES) if root else prepare(DataSettings()))


def settings_here() -> Settings:
    return load_settings(config_from_arguments([]))


def _first_trained(names: Sequence[str]) -> Path:
    root = results_root(settings_here())
    for name in names:
        if (root / name).exists():
            return root / name
    others = [path for name in names for path in sorted(root.parent.glob(f"*/{name}"))]
    raise UserError(
        f"There is no trained painter in {root}. Train one with `arithmoscope run painting`, or pass "
        f"--checkpoint {others[0] if others else 'FILE'}."
    )

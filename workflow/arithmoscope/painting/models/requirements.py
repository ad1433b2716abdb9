"""What the tools for the paper's painter need of a model, which an experiment's may not have."""

from arithmoscope.errors import UserError
from arithmoscope.painting.data.problem import PAPERS, Problem
from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.models.yat import Yat


def require_papers_task(model: Painter) -> None:
    if Problem.of(model.settings) != PAPERS:
        n = model.settings.modulus
        raise UserError(
            f"This painter {f'adds modulo {n}' if n else 'reads two-digit operands'}. "
            "Only one that learned the paper's task can be used here."
        )


def yat_layers(model: Painter) -> list[Yat]:
    layers = [layer for layer in model.trunk.layers if isinstance(layer, Yat)]
    if not layers:
        raise UserError(f"This painter has a {model.settings.trunk} trunk, and a Yat trunk is needed here.")
    return layers

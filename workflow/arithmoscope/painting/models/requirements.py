"""What the tools for the paper's painter need of a model, which an experiment's may not have."""

from arithmoscope.errors import UserError
from arithmoscope.painting.data.problem import PAPERS, Problem
from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.models.yat import Yat


def require_papers_task(model: Painter) -> None:
    if Problem.of(model.settings) != PAPERS:
        modulus = model.settings.modulus
        does = f"adds modulo {modulus}" if modulus else "reads two-digit operands"
        raise UserError(f"This painter {does}. Only one that learned the paper's task can be used here.")


def yat_layers(model: Painter) -> list[Yat]:
    """The trunk's layers, for a model that must have a Yat trunk."""
    layers = [layer for layer in model.trunk.layers if isinstance(layer, Yat)]
    if not layers:
        raise UserError(f"This painter has a {model.settings.trunk} trunk, and a Yat trunk is needed here.")
    return layers

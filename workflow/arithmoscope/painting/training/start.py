"""The painter that a stage of training starts from."""

from collections.abc import Sequence
from pathlib import Path

import equinox as eqx

from arithmoscope.monitor import Diverged
from arithmoscope.painting.models.checkpoint import initial_painter, load_painter
from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.settings.model import PainterSettings
from arithmoscope.store.checkpoints import read_header


def starting_painter(settings: PainterSettings, seed: int, phase_before: Sequence[Path]) -> Painter:
    """A fresh painter, or the one that the phase before left.

    `phase_before` holds that phase's checkpoint, and is empty for phase 1 and for joint training.
    """
    fresh = initial_painter(settings, seed)
    if not phase_before:
        return fresh
    if failure := read_header(phase_before[0])[0].get("failure"):
        raise Diverged(f"The phase before failed. {failure}")
    before = load_painter(phase_before[0])
    if before.settings == fresh.settings:
        return before
    # Phase 1 trains nothing else, so painters that differ only in their trunk or their task share it.
    return eqx.tree_at(
        lambda painter: (painter.encoder, painter.heads.symbol), fresh, (before.encoder, before.heads.symbol)
    )

"""Where each unit paints when it alone is active (Section 6, Figure 4)."""

import numpy as np
import xarray as xr

from arithmoscope.measures.spectra import unit_length
from arithmoscope.painting.data.task import SLOTS
from arithmoscope.painting.interpret.footprints import footprints, slot_energy
from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.settings.analysis import FootprintSettings
from arithmoscope.store.labelled import labelled

SHOWN = 24


def analyse(model: Painter, seed: int, footprint_settings: FootprintSettings) -> xr.Dataset:
    width = model.settings.trunk_width
    probes = {
        "units": np.eye(width),
        "random": unit_length(np.random.default_rng(seed).normal(size=(width, width))),
    }
    images = np.array([footprints(model, footprint_settings.strength * probe) for probe in probes.values()])
    strongest = largest(images[0], SHOWN)
    return xr.Dataset(
        {
            **specialists(images, footprint_settings.specialist),
            "footprint": labelled("strongest row column", images[0, strongest], "DECODE(α e_u) − DECODE(0)"),
            "footprint_unit": labelled("strongest", strongest, "the units with the largest footprints"),
            "units": labelled("", width, "units in the last Yat layer"),
        },
        {"probe": [*probes], "slot": [*SLOTS]},
    )


def specialists(images: np.ndarray, share: float) -> dict[str, xr.Variable]:
    """Count the probes whose footprints have at least `share` of their energy in one slot.

    If DECODE(0) is a haze, all footprints hold its fading, across every slot.
    """
    whole, added = (100 * (slot_energy(ink) >= share).mean(axis=1) for ink in (images, images.clip(min=0)))
    return {
        "specialists": labelled("probe slot", whole, "probes that paint mainly this slot (%)"),
        "ink_specialists": labelled("probe slot", added, "the same, counting only the ink that they add (%)"),
    }


def largest(images: np.ndarray, count: int) -> np.ndarray:
    """The places of the images with the largest norms."""
    return np.argsort(-np.linalg.norm(images, axis=(1, 2)), kind="stable")[:count]

"""Where each unit paints: from a zero baseline, and at the model's operating points (Section 6, Eq. 4)."""

import numpy as np
import xarray as xr

from arithmoscope.measures.spectra import unit_length
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.data.task import OPERATOR_NAMES, SLOTS
from arithmoscope.painting.interpret.footprints import footprints, jacobian, slot_energy
from arithmoscope.painting.interpret.grids import OPERATOR, fused_grids, layer_outputs
from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.settings.analysis import FootprintSettings, GridSettings
from arithmoscope.store.labelled import labelled

SHOWN_FOOTPRINTS, SHOWN_DERIVATIVES = 24, 12


def analyse(
    model: Painter,
    data: PaintingData,
    seed: int,
    prototypes: xr.Dataset,
    footprint_settings: FootprintSettings,
    grid_settings: GridSettings,
) -> xr.Dataset:
    width = model.settings.trunk_width
    probes = {
        "units": np.eye(width),
        "random": unit_length(np.random.default_rng(seed).normal(size=(width, width))),
    }
    images = np.array([footprints(model, footprint_settings.strength * probe) for probe in probes.values()])

    y = layer_outputs(model, fused_grids(model, data, grid_settings.count))[0]
    operators = range(len(OPERATOR_NAMES))
    energy = np.array(
        [slot_energy(jacobian(model, y[:, op == OPERATOR].mean(axis=(0, 1)))) for op in operators]
    )
    tagged_energies = [energy[:, prototypes["tag"].values == op] for op in operators]
    no_units = np.full_like(energy[:, 0], np.nan)
    by_tag = [100 * of_tag.mean(axis=1) if of_tag.size else no_units for of_tag in tagged_energies]
    tag_sizes = [of_tag.shape[1] for of_tag in tagged_energies]
    overall = jacobian(model, y.mean(axis=(0, 1)))

    strongest = _largest(images[0], SHOWN_FOOTPRINTS)
    steepest = _largest(overall, SHOWN_DERIVATIVES)
    return xr.Dataset(
        {
            **specialists(images, footprint_settings.specialist),
            "footprint": labelled("strongest row column", images[0, strongest], "DECODE(α e_u) − DECODE(0)"),
            "footprint_unit": labelled("strongest", strongest, "the units with the largest footprints"),
            "derivative": labelled(
                "steepest row column", overall[steepest], "∂image/∂t_u at the mean of all t"
            ),
            "derivative_unit": labelled("steepest", steepest, "the units with the largest derivatives"),
            "energy": labelled("tag point slot", by_tag, "mean Jacobian energy (%); NaN for an empty tag"),
            "energy_of_all": labelled("point slot", 100 * energy.mean(axis=1), "the same over all the units"),
            "units": labelled("", width, "units in the last Yat layer"),
            "tagged": labelled("tag", tag_sizes, "units with this tag"),
        },
        {"probe": [*probes], "slot": [*SLOTS], "tag": [*OPERATOR_NAMES], "point": [*OPERATOR_NAMES]},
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


def _largest(images: np.ndarray, count: int) -> np.ndarray:
    return np.argsort(-np.linalg.norm(images, axis=(1, 2)), kind="stable")[:count]

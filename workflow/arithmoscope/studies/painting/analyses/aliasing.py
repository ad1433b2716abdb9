"""Where the encoder puts the four operators (Section 7.5). Part of `prototypes`."""

from itertools import combinations

import numpy as np
import xarray as xr

from arithmoscope.measures.pca import centre_points, principal_components
from arithmoscope.measures.spectra import cosine_gram
from arithmoscope.painting.data import task
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.interpret.tagging import Library
from arithmoscope.painting.models import inference
from arithmoscope.painting.models.painter import Painter
from arithmoscope.store.labelled import labelled

CLOUD = 60


def operator_geometry(model: Painter, data: PaintingData, known: Library) -> xr.Dataset:
    """The plane and the cosines of the operators' embeddings, and the same for every set of four digits."""
    clean = inference.embed(model, data.clean_glyphs)
    bank = data.test_glyphs[:, :CLOUD]
    cloud = inference.embed(model, np.concatenate(bank)).reshape(*bank.shape[:2], -1)
    axes = np.linalg.svd(centre_points(clean))[2].T[:, :2]
    digits = np.array([known.embeddings[known.symbols == digit].mean(axis=0) for digit in range(task.DIGITS)])
    centres = {"none": 0, "operators": clean.mean(axis=0), "symbols": np.vstack([digits, clean]).mean(axis=0)}
    fours = [digits[[*four]] for four in combinations(range(task.DIGITS), len(clean))]
    apart = np.triu_indices(len(clean), 1)
    return xr.Dataset(
        {
            "glyph_plane": labelled(
                "operator component", centre_points(clean) @ axes, "the clean glyphs' plane"
            ),
            "cloud_plane": labelled(
                "operator glyph component", (cloud - clean.mean(axis=0)) @ axes, "augmented glyphs in it"
            ),
            "glyph_variance": labelled(
                "component",
                principal_components(clean, axes.shape[1]).variance_ratio,
                "share of the variance",
            ),
            "cosine": labelled(
                "centre operator other_operator",
                [cosine_gram(clean - centre) for centre in centres.values()],
                "cosine of two clean glyphs' embeddings, less a centre",
            ),
            "digit_variance": labelled(
                "four_digits",
                [principal_components(four, 2).variance_ratio.sum() for four in fours],
                "share of four digit classes' variance in two components",
            ),
            "digit_cosine": labelled(
                "four_digits",
                [cosine_gram(four)[apart].max() for four in fours],
                "their closest pair's cosine",
            ),
        },
        {"operator": [*task.OPERATOR_NAMES], "other_operator": [*task.OPERATOR_NAMES], "centre": [*centres]},
    )

"""What Python finds for the edits that the lab's page makes."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from lab_page import SUMS
from small_painter import small_data, small_painter

from arithmoscope.config.load import load_settings
from arithmoscope.lab.assets import legible_first
from arithmoscope.lab.directions import with_training_digits
from arithmoscope.painting.data import task
from arithmoscope.painting.interpret.evaluation import held_out_sample
from arithmoscope.painting.interpret.grids import after_first_layer, fused_grids, layer_outputs
from arithmoscope.painting.interpret.specificity import specificity
from arithmoscope.painting.interpret.tagging import symbol_library, tag_units
from arithmoscope.painting.models import inference

SETTINGS = load_settings({}).painting.analysis
ROUNDING = 0.051  # the page shows one decimal
TIE = 1e-3  # between squared distances of about 50, where float32 may pick either


@cache
class Reference:
    """Trunk vectors here have a row for each held-out sum, and a last one for the page's first sum, 7 × 6."""

    def __init__(self, depth):
        self.model, self.data = model, data = small_painter(depth), small_data()
        self.sample = held_out_sample(data, SUMS)
        seven, six = (legible_first(data.test_images[data.test_labels == digit])[0] for digit in (7, 6))
        drawn = inference.embed(model, np.stack([seven, data.clean_glyphs[task.TIMES], six]))
        self.fused = np.vstack([inference.fuse(model, self.sample), drawn.ravel()])
        self.known = symbol_library(model, data, SETTINGS.tag)
        self.tags = tag_units(model, self.known, SETTINGS.tag)
        self.busiest = max(range(4), key=lambda op: len(self.tags.units(op)))
        grids = fused_grids(model, with_training_digits(data), SETTINGS.grid.count)
        outputs = layer_outputs(model, grids)
        self.grid, self.peaks = outputs[-1].mean(axis=0), np.quantile(abs(outputs[0]), 0.98, axis=(0, 1))
        self.intact = self.of(model)

    def of(self, model):
        return inference.trunk_vectors(model, self.fused)

    def silenced(self, units):
        y = layer_outputs(self.model, self.fused)[0]
        return np.asarray(after_first_layer(self.model, y * ~np.isin(range(y.shape[1]), units)))

    def erased(self, directions):
        return self.intact - (self.intact - self.grid.mean(axis=0)) @ directions.T @ directions

    def footprints(self):
        width = self.model.settings.trunk_width
        on, off = (after_first_layer(self.model, level * np.eye(width, dtype=np.float32)) for level in (3, 0))
        return inference.paint(self.model, on) - inference.paint(self.model, off)

    def answers(self, t):
        """Every way to read the paintings. There is one, unless some painting lies between two targets."""
        painted = inference.paint(self.model, np.float32(t[:-1])).reshape(SUMS, -1).astype(float)
        targets = self.data.targets.reshape(len(task.RESULTS), -1) / 255
        distances = (targets**2).sum(axis=1) - 2 * painted @ targets.T
        return [*map(np.array, product(*(task.RESULTS[row <= row.min() + TIE] for row in distances)))]

    def accuracies(self, answers):
        right, operators = answers == self.sample.results, self.sample.expressions[:, 1]
        return np.array([100 * right[operators == op].mean() for op in range(4)])

    def aim(self, target):
        return lambda before, after: specificity(self.accuracies(after) - self.accuracies(before), target)

    def check(self, lab, *edited, measure=None):
        """The page's table must hold the intact row, then one for each of `edited`, and no two alike."""
        shown, rows = lab.scores(), [self.intact, *edited]
        assert len({tuple(row) for row in shown}) == len(shown) == len(rows)
        for place, t in enumerate(rows):
            expected = [
                [*self.accuracies(after), *([measure(before, after)] if measure else [])]
                for before, after in product(self.answers(self.intact), self.answers(t))
            ]
            assert shown[place] in [pytest.approx(row, abs=ROUNDING) for row in expected]
            painting = inference.paint(self.model, np.float32(t[-1:]))[0]
            np.testing.assert_allclose(
                lab.ink(f"#results tr:nth-child({place + 1}) canvas"), painting, atol=0.004
            )

"""What a knock-out costs each operator, for as many subsets of units as a null needs (Definition 3)."""

from collections.abc import Callable, Iterable

import numpy as np
from jaxtyping import Float, Int, UInt8
from numpy.typing import ArrayLike

from arithmoscope.painting.data import task
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.interpret.evaluation import held_out_sample
from arithmoscope.painting.interpret.grids import after_first_layer, layer_outputs
from arithmoscope.painting.interpret.ocr import Reader
from arithmoscope.painting.models import inference
from arithmoscope.painting.models.painter import Painter, decoder_of

Intervention = Callable[[Painter, ArrayLike], Painter]


class Knockouts:
    """Scores interventions on one sample, from its `fused` embeddings, which no intervention changes."""

    def __init__(
        self,
        model: Painter,
        fused: Float[np.ndarray, "n fused"],
        expressions: Int[np.ndarray, "n 3"],
        targets: UInt8[np.ndarray, "91 28 84"],
    ) -> None:
        self._model = model
        self._fused = fused
        self._operators = expressions[:, 1]
        self._results = task.result(*expressions.T)
        self._read = Reader(decoder_of(model), targets)
        self._intact = layer_outputs(model, fused)[0]
        self.baseline = self._accuracy(self._intact)

    def change(
        self, intervention: Intervention, subsets: Iterable[np.ndarray]
    ) -> Float[np.ndarray, "subset 4"]:
        """ΔOCR in points on each operator, after `intervention(model, units)` for each subset of units."""
        # A unit's output depends on its own row alone, so one pass with every unit edited serves all subsets.
        every = np.arange(self._intact.shape[1])
        edited = layer_outputs(intervention(self._model, every), self._fused)[0]
        after = [self._accuracy(np.where(np.isin(every, units), edited, self._intact)) for units in subsets]
        return np.reshape(after, (-1, len(self.baseline))) - self.baseline

    def _accuracy(self, first_layer: np.ndarray) -> Float[np.ndarray, " 4"]:
        right = self._read(after_first_layer(self._model, first_layer)) == self._results
        return np.array([100 * right[self._operators == op].mean() for op in range(len(task.OPERATORS))])


def held_out_knockouts(
    model: Painter, data: PaintingData, samples: int, null_samples: int
) -> tuple[Knockouts, Knockouts]:
    """Knock-outs on a sample of test triples, and on the first few of them, which a null can afford."""
    sample = held_out_sample(data, samples)
    fused = inference.fuse(model, sample)
    whole = Knockouts(model, fused, sample.expressions, data.targets)
    part = Knockouts(model, fused[:null_samples], sample.expressions[:null_samples], data.targets)
    return whole, part


def specificity(change: Float[np.ndarray, "... 4"], operator: int) -> Float[np.ndarray, "..."]:
    """How many more points the targeted operator loses than the others do on average (Eq. 8)."""
    return np.delete(change, operator, axis=-1).mean(axis=-1) - change[..., operator]

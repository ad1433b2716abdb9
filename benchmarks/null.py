"""The null of random subsets (Definition 3), against a full forward pass for each subset."""

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np

from arithmoscope.painting.data import task
from arithmoscope.painting.data.prepare import prepare
from arithmoscope.painting.interpret.evaluation import held_out_sample
from arithmoscope.painting.interpret.interventions import random_units, zero_rows
from arithmoscope.painting.interpret.specificity import Knockouts
from arithmoscope.painting.models import inference
from arithmoscope.painting.models.checkpoint import initial_painter
from arithmoscope.painting.models.painter import Painter, decoder_of
from arithmoscope.painting.settings.data import DataSettings
from arithmoscope.painting.settings.model import PainterSettings
from benchmarks.harness import Row, seconds, side_by_side

TRIPLES, UNITS, SUBSETS = 800, 30, 1000
TIMED_SLOWLY, TIMED_QUICKLY = 4, 40  # every subset costs the same, so a few are timed and scaled up
BATCH = 32


@jax.jit
def forward(model: Painter, triples: jax.Array, targets: jax.Array) -> jax.Array:
    """From pixels to answers, by the same batched layers that training uses."""
    fused = model.encoder.batch(triples.reshape(-1, task.SIDE, task.SIDE)).reshape(len(triples), -1)
    return inference.nearest_target(decoder_of(model).batch(model.trunk(fused)), targets)


def rows() -> list[Row]:
    data = prepare(DataSettings(glyphs_per_operator=1))
    sample = held_out_sample(data, TRIPLES)
    targets = jnp.asarray(data.targets)
    batches = jax.device_put(np.split(sample.images[sample.rows], TRIPLES // BATCH))
    # Time does not depend on the weights. A large α makes an untrained painter's answers depend on its units.
    model = initial_painter(PainterSettings(depth=1), 0)
    spread = inference.trunk_vectors(model, inference.fuse(model, sample)).std(axis=0)
    model = eqx.tree_at(lambda m: m.trunk.layers[0].alpha, model, jnp.asarray(20 / spread))
    rng = np.random.default_rng(0)
    subsets = [random_units(model, UNITS, rng) for _ in range(TIMED_QUICKLY)]

    def accuracy(painter: Painter) -> np.ndarray:
        right = np.concatenate([forward(painter, batch, targets) for batch in batches]) == sample.results
        return np.array([100 * right[sample.expressions[:, 1] == op].mean() for op in range(4)])

    def set_up() -> Knockouts:
        return Knockouts(model, inference.fuse(model, sample), sample.expressions, data.targets)

    intact = accuracy(model)
    knockouts = set_up()

    def slowly() -> list[np.ndarray]:
        return [accuracy(zero_rows(model, subset)) - intact for subset in subsets[:TIMED_SLOWLY]]

    def quickly() -> np.ndarray:
        return knockouts.change(zero_rows, subsets)

    slow = slowly()
    if not np.any(slow):
        raise AssertionError("No subset changed any accuracy, so agreement would show nothing.")
    np.testing.assert_allclose(quickly()[:TIMED_SLOWLY], slow, atol=1e-9)
    set_up_s = seconds(set_up)
    turns = [
        (slow_s * SUBSETS / TIMED_SLOWLY, set_up_s + fast_s * SUBSETS / TIMED_QUICKLY)
        for slow_s, fast_s in side_by_side(slowly, quickly)
    ]
    work = f"the null of random subsets, {SUBSETS:,} subsets on {TRIPLES} triples"
    return [Row(work, turns, 10, f"Timed on {TIMED_SLOWLY} and {TIMED_QUICKLY} subsets, and scaled up.")]

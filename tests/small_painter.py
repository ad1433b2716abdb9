"""A small painter that has learned, in seconds, enough for its answers to be worth breaking."""

from dataclasses import asdict, replace
from functools import cache

import equinox as eqx
import numpy as np

from arithmoscope.painting.data.datafile import save_data
from arithmoscope.painting.data.prepare import prepare
from arithmoscope.painting.models.checkpoint import KIND, initial_painter
from arithmoscope.painting.settings.data import DataSettings
from arithmoscope.painting.settings.model import PainterSettings
from arithmoscope.painting.settings.training import Schedule
from arithmoscope.painting.training.loop import train
from arithmoscope.store.checkpoints import Checkpoint, write_checkpoint
from arithmoscope.store.provenance import Provenance
from arithmoscope.store.trees import named_arrays

SIZES = PainterSettings(depth=1, encoder_channels=8, embedding=16, trunk_width=64, decoder_channels=4)


@cache
def small_data():
    """A few images for the small painter.

    It is tested on the few digits that it trains on, which it can learn by heart.
    """
    data = prepare(DataSettings(max_digits=40, validation_digits=20, glyphs_per_operator=2))
    glyphs = data.clean_glyphs[:, None].repeat(2, axis=1)
    return replace(data, train_images=data.test_images, train_labels=data.test_labels, train_glyphs=glyphs)


@cache
def small_painter(depth=1):
    if depth == 2:
        return _deepened(small_painter())
    schedule = Schedule(
        steps=350,
        sampling="pool",
        pool_digits=1,
        pool_glyphs=1,
        painted=8,
        hold_out=True,
        symbol_weight=1.0,
        learning_rate=1.5e-2,
        checks=1,
        validation_triples=8,
    )
    return train(initial_painter(SIZES, 0), small_data(), schedule, "joint", 0)[0]


def _deepened(model):
    """Add a layer that reverses the units' order, and is otherwise close to y = x + 10."""
    deep, units = initial_painter(replace(SIZES, depth=2), 0), SIZES.trunk_width
    second = eqx.tree_at(
        lambda yat: (yat.weight, yat.bias, yat.alpha, yat.raw_epsilon),
        deep.trunk.layers[1],
        tuple(map(np.float32, (np.eye(units)[::-1], np.full(units, 20), np.full(units, 1e5 / 40), 1e5))),
    )
    weight, bias = np.asarray(model.decoder.linear.weight), np.asarray(model.decoder.linear.bias)
    decoder = eqx.tree_at(
        lambda d: (d.linear.weight, d.linear.bias),
        model.decoder,
        (weight[::-1], bias - 10 * weight.sum(axis=0)),
    )
    parts = (model.encoder, (model.trunk.layers[0], second), decoder, model.heads)
    return eqx.tree_at(lambda m: (m.encoder, m.trunk.layers, m.decoder, m.heads), deep, parts)


def saved(root, model, name="phased/seed_0_phase_3", **about):
    """Lay a painter and its images out as the pipeline does under `root`."""
    path = root / "checkpoints" / "painting" / f"{name}.safetensors"
    about |= {"kind": KIND, "model": asdict(model.settings)}
    write_checkpoint(path, Checkpoint(named_arrays(model, "model"), about, Provenance()))
    save_data(root / "data" / "painting.safetensors", small_data(), Provenance())
    return path

"""An epoch of each modular architecture at depths 1 and 3, against eager PyTorch with fused Adam."""

from collections.abc import Iterator
from dataclasses import replace

import jax
import numpy as np

from arithmoscope.modular.models.architectures import build
from arithmoscope.modular.models.attention import Transformer
from arithmoscope.modular.models.mlp import MLP
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.modular.training.block import form_block
from arithmoscope.modular.training.epoch import fresh_learner, run_epoch
from arithmoscope.tasks.splits import epoch_batches, random_split
from benchmarks.harness import Row, peak_flops, seconds, side_by_side
from benchmarks.modular_epoch_torch import TorchTrainer

ARCHITECTURES = {
    "MLP-Add": ModelSettings("mlp_add"),
    "MLP-Concat": ModelSettings("mlp_concat"),
    "Attention 0.0": ModelSettings("attention", attention_rate=0),
    "Attention 1.0": ModelSettings("attention", attention_rate=1),
}
TARGETS = {1: 2.0, 3: 1.3}


def flops_per_pair(model: MLP | Transformer) -> int:
    """The operations that training spends on one pair.

    A weight costs two operations going forward and four coming back, each time that it is used.
    """
    matrices = [layer.weight for layer in (*model.hidden, model.output)]
    if isinstance(model, Transformer):
        attention = model.attention
        matrices += [model.unembedding, attention.value, attention.output]
        if attention.query is not None and attention.key is not None:
            matrices += [attention.query, attention.key, attention.value]
    return 6 * sum(matrix.size for matrix in matrices)


def rows_of(name: str, settings: ModelSettings) -> Iterator[Row]:
    model, training = build(settings, jax.random.key(0)), TrainingSettings()
    assert isinstance(model, MLP | Transformer)
    order = epoch_batches(
        random_split(settings.modulus, training.train_fraction, 0)[0], training.batch_size, 0, 1
    )
    theirs = TorchTrainer(model, training)
    block, weights = form_block([model], training, [0])
    learner = fresh_learner(block, weights)

    def ours() -> float:
        nonlocal learner
        learner, loss = run_epoch(block, learner, order[None], np.ones(1, bool))
        return float(np.asarray(loss)[0])

    # The second epoch sees the same batches again, so its loss shows what the first one learned.
    for _ in range(2):
        np.testing.assert_allclose(ours(), theirs.epoch(order), rtol=1e-3)
    turns = side_by_side(lambda: theirs.epoch(order), ours, repeats=9 if settings.depth == 1 else 3)
    work = f"modular epoch, {name}, depth {settings.depth}"
    flops = flops_per_pair(model) * order.size
    yield Row(work, turns, TARGETS[settings.depth], flops=flops)
    if (name, settings.depth) == ("MLP-Concat", 1):
        at_peak = [(flops / peak_flops(), min(seconds(ours) for _ in range(3))) for _ in range(3)]
        yield Row(
            "the same, against its matrix products at the peak", at_peak, 0.6, "Each side's best of three."
        )


def rows() -> list[Row]:
    return [
        row
        for depth in TARGETS
        for name, settings in ARCHITECTURES.items()
        for row in rows_of(name, replace(settings, depth=depth))
    ]

"""The modular networks that the experiments train: subtraction, a table an operand, and kept weights."""

from dataclasses import replace

import equinox as eqx
import numpy as np
import pytest
from random_networks import random_network

from arithmoscope.modular.models.network import on_grid, with_weights
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.modular.training.loop import train
from arithmoscope.tasks.splits import random_split

N = 7
MODEL = ModelSettings("mlp_add", modulus=N, embedding_width=16, hidden_width=64)
TRAINING = TrainingSettings(2e-2, 0, batch_size=11, max_epochs=80, check_every=30, task="a-b")


def test_subtraction_is_learned_with_a_table_for_each_operand_and_cannot_be_with_one():
    a, b = np.divmod(random_split(N, TRAINING.train_fraction, 0)[0], N)
    two_tables, one_table = (
        train(random_network(replace(MODEL, table_per_operand=apart), 0), TRAINING, 0)
        for apart in (True, False)
    )
    assert (on_grid(two_tables[0]).logits.argmax(axis=-1)[a, b] == (a - b) % N).all()
    assert two_tables[1]["train_accuracy"][-1] == 1
    assert one_table[1]["train_accuracy"][-1] < 0.7


@pytest.mark.parametrize("kind", ["mlp_add", "attention"])
def test_kept_weights_are_the_network_at_each_check_and_change_nothing(kind):
    start = random_network(replace(MODEL, kind=kind, table_per_operand=True), 0)
    end, history = train(start, replace(TRAINING, keep_weights=True), 0)
    assert history["epoch"].tolist() == [0, 30, 60, 80]
    halfway = train(start, replace(TRAINING, max_epochs=30), 0)[0]
    for row, expected in ((0, start), (1, halfway), (3, end)):
        assert eqx.tree_equal(with_weights(end, history["weights"][row]), expected, typematch=False)

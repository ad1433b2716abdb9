"""The field's recipes: a model, an optimiser, a task and a length each (docs/tasks.md)."""

from dataclasses import replace
from typing import NamedTuple

from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.modular.settings.training import TrainingSettings


class Recipe(NamedTuple):
    model: ModelSettings
    training: TrainingSettings
    source: str


_FULL_BATCH = TrainingSettings(
    learning_rate=1e-3,
    l2_penalty=0.0,
    batch_size=None,
    early_stop=False,
    keep_weights=True,
    checkpoints=20,
    weight_decay=1.0,
    beta_2=0.98,
    warmup_steps=10,
)

RECIPES = {
    "manifolds": Recipe(
        ModelSettings(),
        TrainingSettings(early_stop=False),
        "On the Geometry and Topology of Representations: The Manifolds of Modular Addition (under review)",
    ),
    "zhong": Recipe(
        ModelSettings("attention", hidden_width=512),
        replace(_FULL_BATCH, train_fraction=0.8, max_epochs=20_000, weight_decay=2.0),
        "Zhong, Liu, Tegmark and Andreas, The Clock and the Pizza (2023)",
    ),
    "nanda": Recipe(
        ModelSettings("attention", modulus=113, hidden_width=512, equals_token=True),
        replace(_FULL_BATCH, train_fraction=0.3, max_epochs=40_000),
        "Nanda, Chan, Lieberum, Smith and Steinhardt, Progress Measures for Grokking via Mechanistic "
        "Interpretability (2023)",
    ),
    "chughtai": Recipe(
        ModelSettings(
            "mlp_concat",
            modulus=113,
            embedding_width=256,
            hidden_width=128,
            table_per_operand=True,
            biases=False,
        ),
        replace(_FULL_BATCH, train_fraction=0.3, max_epochs=250_000, task="S5"),
        "Chughtai, Chan and Nanda, A Toy Model of Universality (2023)",
    ),
}
CHUGHTAI_FRACTIONS = {"S5": 0.4, "A5": 0.5}

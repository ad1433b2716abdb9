"""The field's recipes: a model and its start, an optimiser, a task and a length each (docs/training.md)."""

from dataclasses import replace
from typing import NamedTuple

from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.modular.settings.training import TrainingSettings


class Recipe(NamedTuple):
    model: ModelSettings
    training: TrainingSettings
    source: str


_ADAMW = TrainingSettings(
    learning_rate=1e-3,
    l2_penalty=0.0,
    batch_size=None,
    early_stop=False,
    keep_weights=True,
    checkpoints=20,
    weight_decay=1.0,
    beta_2=0.98,
)

RECIPES = {
    "manifolds": Recipe(
        ModelSettings(),
        TrainingSettings(early_stop=False, max_epochs=3500),
        "Moisescu-Pareja et al., On the Geometry and Topology of Representations: The Manifolds of Modular "
        "Addition (2025)",
    ),
    "zhong": Recipe(
        ModelSettings("attention", hidden_width=512, initialisation="zhong"),
        replace(_ADAMW, train_fraction=0.8, max_epochs=20_000, weight_decay=2.0, warmup_steps=10),
        "Zhong, Liu, Tegmark and Andreas, The Clock and the Pizza (2023)",
    ),
    "nanda": Recipe(
        ModelSettings("attention", modulus=113, hidden_width=512, equals_token=True, initialisation="nanda"),
        replace(_ADAMW, train_fraction=0.3, max_epochs=40_000, warmup_steps=10),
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
            initialisation="lecun",
        ),
        replace(_ADAMW, train_fraction=0.3, max_epochs=250_000, task="S5"),
        "Chughtai, Chan and Nanda, A Toy Model of Universality (2023)",
    ),
    "gromov": Recipe(
        ModelSettings(
            "mlp_concat",
            modulus=97,
            hidden_width=500,
            one_hot=True,
            biases=False,
            activation="square",
            initialisation="gromov",
        ),
        replace(
            _ADAMW,
            train_fraction=0.5,
            max_epochs=2000,
            learning_rate=1e-2,
            weight_decay=5.0,
            loss="squared_error",
        ),
        "Gromov, Grokking Modular Arithmetic (2023), as Doshi, Das, He and Gromov train it in To Grok or Not "
        "to Grok (2024)",
    ),
    "power": Recipe(
        ModelSettings(
            "decoder",
            depth=2,
            modulus=97,
            hidden_width=512,
            biases=False,
            layer_norm=True,
            initialisation="pytorch",
        ),
        replace(_ADAMW, train_fraction=0.5, batch_size=512, warmup_steps=10),
        "Power, Burda, Edwards, Babuschkin and Misra, Grokking: Generalization Beyond Overfitting on Small "
        "Algorithmic Datasets (2022)",
    ),
}
CHUGHTAI_FRACTIONS = {"S5": 0.4, "A5": 0.5}
POWER_STEPS = 100_000  # whatever the task's order, and so the steps in an epoch

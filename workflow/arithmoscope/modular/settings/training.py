"""How a modular-addition network is trained, and when it stops."""

from dataclasses import dataclass
from typing import Literal

from arithmoscope.schema import Section, setting

OPTIMISERS = ("adamw", "sgd", "muon", "grokfast", "orthogonal")
Schedule = Literal["constant", "linear", "cosine", "triangle"]


@dataclass(frozen=True)
class TrainingSettings(Section):
    """How a network is trained. The defaults are those of the paper's MLPs, with our stopping rule."""

    learning_rate: float = setting(5e-4, "The learning rate, at the peak of its schedule.", gt=0)
    l2_penalty: float = setting(1e-4, "The λ of the λ‖w‖² that is added to the loss.", ge=0)
    batch_size: int | None = setting(
        59, "Pairs in a step. Empty means all, so that an epoch is one step.", ge=1, le=10**9
    )
    train_fraction: float = setting(0.9, "Share of the n² pairs that is trained on.", gt=0, lt=1)
    max_epochs: int = setting(
        1000, "The cap: training ends here whatever the stopping rule says.", ge=1, le=10**8
    )
    early_stop: bool = setting(
        True,
        "Stop when the stopping rule is met. If false, train to the cap, and keep the stopped network too.",
    )
    check_every: int = setting(25, "Epochs between checks of the stopping rule.", ge=1, le=10**9)
    stop_accuracy: float = setting(1.0, "Training accuracy that a check must reach.", ge=0, le=1)
    stop_purity: float = setting(0.98, "Median first-layer purity that a check must reach.", ge=0, le=1)
    stop_checks: int = setting(2, "Checks in a row that must pass.", ge=1, le=10**9)
    keep_weights: bool = setting(False, "Whether the history holds the weights at every check.")
    checkpoints: int | None = setting(
        None,
        "With keep_weights: keep them at only this many checks after the first, evenly spaced.",
        ge=1,
        le=10_000,
    )
    task: str = setting("a+b", "A formula, a group or a file of answers.")
    weight_decay: float = setting(0.0, "Decoupled weight decay, as in AdamW.", ge=0)
    beta_2: float = setting(0.999, "The memory of Adam's second moment.", ge=0, lt=1)
    warmup_steps: int = setting(0, "Steps over which the learning rate rises from 0.", ge=0, le=10**9)
    optimiser: str = setting("adamw", f"{', '.join(OPTIMISERS)}, or your own as FILE.py:NAME.")
    beta_1: float = setting(0.9, "The memory of Adam's first moment.", ge=0, lt=1)
    epsilon: float = setting(1e-8, "What Adam adds to the root of its second moment.", ge=1e-30)
    momentum: float | None = setting(
        None, "SGD and Muon only. Empty means 0 for SGD, and 0.95 for Muon.", ge=0, lt=1
    )
    grokfast_alpha: float = setting(0.98, "The memory of Grokfast's mean gradient.", ge=0, lt=1)
    grokfast_lambda: float = setting(2.0, "The multiple of that mean which Grokfast adds.", ge=0)
    schedule: Schedule = setting(
        "constant",
        "After any warm-up the learning rate stays, or falls to 0 along a line or a cosine. In a triangle, "
        "it rises for half of the run and falls for the other half.",
    )
    loss: Literal["cross_entropy", "squared_error", "stablemax"] = setting(
        "cross_entropy", "The loss, as a mean over pairs."
    )
    label_noise: float = setting(0.0, "Share of the training labels that is drawn at random.", ge=0, le=1)
    fixed_norm: bool = setting(False, "Rescale the weights to their initial norm after every step.")
    precision: Literal["float32", "bfloat16"] = setting(
        "float32", "Of the factors in training's large products. The weights and all sums stay in float32."
    )

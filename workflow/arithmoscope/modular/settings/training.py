"""How a modular-addition network is trained, and when it stops."""

from dataclasses import dataclass

from arithmoscope.schema import Section, setting


@dataclass(frozen=True)
class TrainingSettings(Section):
    """How a network is trained. The defaults are those of the one-layer MLPs.

    Appendix A.1 trains Attention 0.0 at a rate of 2.5e-4 with a penalty of 1e-6, and Attention 1.0 at 7.5e-4
    with 2.5e-5. Networks of depth 2 and 3 are capped at 400 epochs.
    """

    learning_rate: float = setting(5e-4, "Adam's learning rate.", gt=0)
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
    weight_decay: float = setting(0.0, "AdamW's decoupled weight decay.", ge=0)
    beta_2: float = setting(0.999, "The memory of Adam's second moment.", ge=0, lt=1)
    warmup_steps: int = setting(0, "Steps over which the learning rate rises from 0.", ge=0, le=10**9)

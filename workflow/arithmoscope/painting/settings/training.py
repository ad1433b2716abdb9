"""How a painter is trained: one schedule for joint training, and one for each of the three phases."""

from dataclasses import dataclass, replace
from typing import Literal

from arithmoscope.schema import Section, setting

Stage = Literal["joint", 1, 2, 3]


@dataclass(frozen=True)
class Schedule(Section):
    """All that one stage of training reads. The defaults are the paper's joint training."""

    steps: int = setting(5860, "Optimiser steps. The paper's 25 epochs are 5,860.", ge=1)
    triples: int = setting(256, "Triples that a step sends through the trunk.", ge=1)
    painted: int = setting(256, "At most this many of them go on through the decoder.", ge=1)
    sampling: Literal["epochs", "pool"] = setting(
        "epochs",
        "Go through a fixed set of triples, or write each step's triples with a small pool of images.",
    )
    samples: int = setting(60000, "With epochs: triples in the fixed set.", ge=1)
    pool_digits: int = setting(4, "With a pool: its images of each digit.", ge=1)
    pool_glyphs: int = setting(2, "With a pool: its glyphs of each operator.", ge=1)
    hold_out: bool = setting(False, "Keep the validation digits out of training.")
    distortion: float = setting(
        0.0, "Strength of the random warps of digits. 0 leaves them alone.", ge=0, le=2
    )
    symbol_weight: float = setting(0.2, "Weight of the symbol block of the loss.", ge=0)
    optimiser: Literal["adamw", "soap"] = setting(
        "adamw", "For the encoder's weights and the decoder's kernels. Everything else always uses AdamW."
    )
    learning_rate: float = setting(2e-3, "Peak learning rate.", gt=0)
    trunk_rate: float = setting(1.0, "The trunk's and heads' learning rate, as a multiple of that.", gt=0)
    final_learning_rate: float = setting(1e-5, "Where the cosine decay ends.", ge=0)
    warmup: float = setting(0.05, "Share of the steps over which the rate rises from 0.", ge=0, lt=1)
    weight_decay: float = setting(1e-4, "Decoupled weight decay.", ge=0)
    clip: float = setting(1.0, "Largest norm of a gradient.", gt=0)
    checks: int = setting(20, "Points on the training curves.", ge=1)
    validation_triples: int = setting(250, "Triples of validation digits that each point is scored on.", ge=1)


@dataclass(frozen=True)
class Recipe(Section):
    """The defaults are the paper's: 25 epochs jointly, or 8, 30 and 12 in phases."""

    joint: Schedule = setting(Schedule(), "Training every part at once.")
    phase1: Schedule = setting(Schedule(steps=1875, symbol_weight=1.0), "The encoder and the symbol head.")
    phase2: Schedule = setting(Schedule(steps=7032), "The trunk and its heads.")
    phase3: Schedule = setting(Schedule(steps=2813), "The decoder.")


_POOLED = Schedule(sampling="pool", hold_out=True, optimiser="soap", painted=8, learning_rate=4e-3)

RECIPES: dict[str, Recipe] = {
    "paper": Recipe(),
    "pooled": Recipe(
        joint=replace(_POOLED, steps=2000),
        phase1=replace(_POOLED, steps=1000, symbol_weight=1.0),
        phase2=replace(_POOLED, steps=4000, pool_digits=50, pool_glyphs=20),
        phase3=replace(_POOLED, steps=1000, triples=16, painted=16),
    ),
}
RECIPES["best"] = RECIPES["pooled"]

"""How a painter is trained: one schedule for joint training, and one for each of the three phases."""

from dataclasses import dataclass, replace
from typing import Literal

from arithmoscope.schema import Section, setting

Stage = Literal["joint", 1, 2, 3]


@dataclass(frozen=True)
class Schedule(Section):
    """All that one stage of training reads. The defaults are the paper's joint training."""

    steps: int = setting(5860, "Optimiser steps. The paper's 25 epochs are 5,860.", ge=1, le=10**7)
    triples: int = setting(256, "Triples that a step sends through the trunk.", ge=1, le=65_536)
    painted: int = setting(256, "At most this many of them go on through the decoder.", ge=1, le=10**9)
    sampling: Literal["epochs", "pool"] = setting(
        "epochs",
        "Go through a fixed set of triples, or write each step's triples with a small pool of images.",
    )
    samples: int = setting(60000, "With epochs: triples in the fixed set.", ge=1, le=10**7)
    pool_digits: int = setting(4, "With a pool: its images of each digit.", ge=1, le=10_000)
    pool_glyphs: int = setting(2, "With a pool: its glyphs of each operator.", ge=1, le=10_000)
    pool_replays: int = setting(
        0, "With a pool: its images seen before, picked for being hard.", ge=0, le=100_000
    )
    hold_out: bool = setting(False, "Keep the validation digits out of training.")
    max_digits: int | None = setting(
        None,
        "Train on this many digits only, which spares a frozen encoder embedding the rest.",
        ge=10,
        le=10**9,
    )
    distortion: float = setting(
        0.0, "Strength of the random warps of digits, in stages that train the encoder.", ge=0, le=2
    )
    symbol_weight: float = setting(0.2, "Weight of the symbol block of the loss.", ge=0)
    contrast: float = setting(0.0, "Weight of a block that turns the embeddings of − and ÷ apart.", ge=0)
    unseen: float = setting(
        0.0, "Share of the pairs {a, b} of each operator that training never shows.", ge=0, le=0.5
    )
    optimiser: Literal["adamw", "soap"] = setting(
        "adamw", "For the encoder's weights and the decoder's kernels. The rest always uses AdamW."
    )
    embedding_norm: float | None = setting(
        None,
        "After phase 1, scale the embeddings to this mean length. Empty leaves them as they are.",
        gt=0,
        le=10**6,
    )
    whiten: bool = setting(False, "In phase 3, train the decoder's linear map on whitened trunk vectors.")
    learning_rate: float = setting(2e-3, "Peak learning rate.", gt=0)
    trunk_rate: float = setting(1.0, "The trunk's and heads' learning rate, as a multiple of that.", gt=0)
    decoder_rate: float = setting(1.0, "The same for the decoder's linear map.", gt=0)
    final_learning_rate: float = setting(1e-5, "Where the cosine decay ends.", ge=0)
    warmup: float = setting(0.05, "Share of the steps over which the rate rises from 0.", ge=0, lt=1)
    weight_decay: float = setting(1e-4, "Decoupled weight decay.", ge=0)
    clip: float = setting(1.0, "Largest norm of a gradient.", gt=0)
    checks: int = setting(20, "Points on the training curves.", ge=1, le=10**6)
    validation_triples: int = setting(
        250, "Triples of validation digits that each point is scored on.", ge=1, le=10**6
    )


@dataclass(frozen=True)
class Recipe(Section):
    """Each stage's schedule. The defaults are the paper's: 25 epochs jointly, or 8, 30 and 12 in phases."""

    joint: Schedule = setting(Schedule(), "Training every part at once.")
    phase1: Schedule = setting(Schedule(steps=1875, symbol_weight=1.0), "The encoder and the symbol head.")
    phase2: Schedule = setting(Schedule(steps=7032), "The trunk and its heads.")
    phase3: Schedule = setting(Schedule(steps=2813), "The decoder.")


_POOL = Schedule(sampling="pool", hold_out=True, optimiser="soap")
# Pools are multiples of 8 images: the encoder takes that many at a time, and pads what is left over.
_ENCODING = replace(
    _POOL, pool_digits=2, pool_glyphs=1, pool_replays=8, learning_rate=1.2e-2, weight_decay=0.04
)
_FROZEN = replace(_POOL, pool_digits=50, pool_glyphs=20, max_digits=10000)

_POOLED = Recipe(
    joint=replace(
        _ENCODING,
        steps=2400,
        pool_digits=4,
        pool_replays=12,
        painted=8,
        symbol_weight=0.5,
        trunk_rate=2.0,
        decoder_rate=0.3,
    ),
    phase1=replace(_ENCODING, steps=1500, symbol_weight=1.0, embedding_norm=3.5),
    phase2=replace(_FROZEN, steps=6000, learning_rate=2e-2),
    phase3=replace(
        _FROZEN, steps=1600, triples=16, painted=16, whiten=True, learning_rate=1e-2, decoder_rate=0.3
    ),
)
_BEST = Recipe(
    joint=replace(_POOLED.joint, steps=7000, painted=16, distortion=0.7, weight_decay=0.02),
    phase1=replace(_POOLED.phase1, steps=6000, distortion=0.7, weight_decay=0.02),
    phase2=replace(_POOLED.phase2, steps=20000, max_digits=None),
    phase3=replace(_POOLED.phase3, steps=6000, max_digits=None),
)

RECIPES: dict[str, Recipe] = {"paper": Recipe(), "pooled": _POOLED, "best": _BEST}

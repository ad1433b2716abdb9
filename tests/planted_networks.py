"""Modular networks written down in closed form, and the study's datasets made from them without Snakemake."""

import inspect
from functools import cache
from importlib import import_module

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np

from arithmoscope.adapters.sources import record
from arithmoscope.claims.claim import Claim
from arithmoscope.claims.scoreboard import rows
from arithmoscope.instruments.curves import CURVES
from arithmoscope.modular.models.network import Activations, Network
from arithmoscope.modular.settings.analysis import (
    AnalysisSettings,
    HomologySettings,
    MMDSettings,
    PlantedSettings,
)
from arithmoscope.report.sheet import Sheet
from arithmoscope.studies.gather import gather_datasets
from arithmoscope.studies.manifolds.catalogue import CATALOGUE

MODULUS, FREQUENCY, NEURONS, DEAD = 13, 5, 120, 7
SETTINGS = AnalysisSettings(
    homology=HomologySettings(neighbours=80),
    planted=PlantedSettings(draws=1, noise=0.01),
    mmd=MMDSettings(150, 19, 200),
)
SECTIONS = {f"{name}_settings": section for name, section in vars(SETTINGS).items()}
# The noise on a neuron's second phase, and the weight of its second-order term.
KINDS = {"mlp_add": (0, 0), "attention_0": (0.12, 0), "attention_1": (0.12, 0.03), "mlp_concat": (0.12, 0)}
RECIPE_LABELS = {
    "main": "paper",
    "one_hot": "paper",
    "full_length": "paper, longer",
    "one_optimiser": "paper's one optimiser",
}


class Planted(Network):
    """Simple neurons on a circle of embeddings. A second layer, if there is one, reads a Clock."""

    table: jax.Array
    left: jax.Array
    right: jax.Array
    product: jax.Array
    out: jax.Array
    depth: int = eqx.field(static=True)
    modulus: int = eqx.field(static=True)

    def embed(self, a, b):
        return self.table[a], self.table[b]

    def forward(self, e_a, e_b):
        clock = (e_a[0] + 1j * e_a[1]) * (e_b[0] + 1j * e_b[1])
        second_order = jnp.stack([clock.real, clock.imag]) @ self.left
        pre = (e_a @ self.left + e_b @ self.right + self.product * second_order, second_order)[: self.depth]
        post = tuple(jax.nn.relu(layer) for layer in pre)
        return Activations(pre, post, post[-1] @ self.out)

    def readout(self):
        return self.out


def planted(kind, seed=0, depth=1, modulus=MODULUS, frequency=FREQUENCY):
    """A network in closed form.

    `kind` is an architecture to imitate, `untrained` for random embeddings, or `dead` for no activity.
    """
    rng = np.random.default_rng([seed, *kind.encode()])
    spread, product = KINDS.get(kind, (0, 0))
    angle = 2 * np.pi * frequency * np.arange(modulus) / modulus
    left = 2 * np.pi * (np.arange(NEURONS) + rng.uniform()) / NEURONS
    # A stride through the phases makes the two sides uncorrelated exactly, where a sample would only nearly.
    right = (11 if kind == "mlp_concat" else 1) * left + spread * rng.normal(size=NEURONS)
    table, w_a, w_b = (np.stack([np.cos(x), np.sin(x)]) for x in (angle, left, right))
    table = {"untrained": rng.normal(size=table.shape), "dead": 0 * table}.get(kind, table)
    out = np.cos((left + right if depth == 1 else left)[:, None] - angle)
    w_a, w_b, out = (np.pad(w, ((0, 0), (0, DEAD))) for w in (w_a, w_b, out.T))
    return Planted(*map(jnp.asarray, (table.T, w_a, w_b, np.float32(product), out.T)), depth, modulus)


def call(function, **offered):
    """Call a function with the settings and the offered values that its parameters name."""
    return function(**{name: (SECTIONS | offered)[name] for name in inspect.signature(function).parameters})


def module(folder, name):
    """The module of one of the study's analyses, claims, figures or tables."""
    return import_module(f"arithmoscope.studies.manifolds.{folder}.{name}")


def drawn(name, datasets):
    """The sheet that one of the study's figures leaves, at its own size."""
    call(module("figures", name).draw, **datasets, sheet=(sheet := Sheet()))
    return sheet


@cache
def analysed(name, kind, seed=0, depth=1, modulus=MODULUS, frequency=FREQUENCY, published=False):
    """One analysis of one planted network. Seed 1 is marked as capped."""
    curves = {curve: np.array([0.5, 1.0]) for curve in CURVES}
    history = {"epoch": np.array([0, 25 + seed]), "capped": np.array([False, seed == 1]), **curves}
    untrained = None if published else record(planted("untrained", seed, depth, modulus), gradients=False)
    return call(
        module("analyses", name).analyse,
        **offers(planted(kind, seed, depth, modulus, frequency), name),
        untrained_recording=untrained,
        history=None if published else history,
    )


def offers(source, analysis):
    """The recordings that the pipeline would give an analysis of this network."""
    recording = record(source, gradients=analysis == "behaviour")
    return {"recording": recording, "recording_with_gradients": recording}


@cache
def study(*members):
    """Every dataset of the catalogue. A member is (architecture, kind, seed, depth, population)."""
    datasets = {}
    for analysis in CATALOGUE.analyses:
        parts = []
        for architecture, kind, seed, depth, population in members:
            published = population == "published"
            labels = {
                "network": f"{architecture}_{population}_{depth}/seed_{seed}",
                "architecture": architecture,
                "population": population,
                "depth": 0 if published else depth,
                "seed": seed,
                "recipe": RECIPE_LABELS.get(population, population),
            }
            if analysis.on(labels):
                modulus = 11 if published else MODULUS
                parts.append(
                    (analysed(analysis.name, kind, seed, depth, modulus, FREQUENCY, published), labels)
                )
        datasets[analysis.name] = gather_datasets(
            [dataset for dataset, _ in parts], [labels for _, labels in parts]
        )
    for summary in CATALOGUE.summaries:
        summarise = module("analyses", summary.name).summarise
        datasets[summary.name] = (
            _controls(summary.name) if "planted" in summary.name else call(summarise, **datasets)
        )
    return datasets


@cache
def _controls(name):
    return call(module("analyses", name).summarise)


def as_the_paper_says(seeds=4):
    """Every architecture planted as the paper describes it, in every population."""
    return study(
        *((kind, kind, seed, 1, "main") for kind in KINDS for seed in range(seeds)),
        *((kind, kind, 0, 2, "main") for kind in KINDS),
        *((kind, kind, 0, 1, "full_length") for kind in KINDS),
        ("mlp_add", "mlp_add", 0, 1, "one_hot"),
        ("zhong_pizza", "mlp_add", 0, 1, "published"),
        ("zhong_broken", "untrained", 0, 1, "published"),
    )


def scoreboard(datasets):
    """The rows of every claim of the catalogue, by their id."""
    claims = [item for name in CATALOGUE.claims for item in vars(module("claims", name)).values()]
    board = [
        row
        for claim in claims
        if isinstance(claim, Claim)
        for row in rows(claim, [*claim.judge(*(datasets[name] for name in claim.reads))], "modular")
    ]
    assert len({row.id for row in board}) == len(board)
    return {row.id: row for row in board}

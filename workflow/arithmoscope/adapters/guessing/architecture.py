"""Settling what saved weights do not record: from their config, or else as whatever solves the task."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from itertools import product
from typing import Any

import numpy as np

from arithmoscope.adapters.guessing.inputs import CLEAR_LEAD, Attempt, Trials
from arithmoscope.adapters.options import ReadingOptions
from arithmoscope.adapters.saved.lens_adapter import LensAdapter
from arithmoscope.adapters.saved.lens_config import Architecture, Config
from arithmoscope.adapters.saved.lens_weights import Weights
from arithmoscope.adapters.token_formats import OTHERS, USUAL, TokenFormat
from arithmoscope.errors import UserError
from arithmoscope.measures.activations import activation_name
from arithmoscope.option_names import option
from arithmoscope.recordings.choices import Choice
from arithmoscope.tasks.recognition import known_tasks
from arithmoscope.tasks.task import Task, task_of_order
from arithmoscope.validation import checked_value

SAMPLE = 96  # pairs on which each architecture is first tried, with a few that the usual one gets wrong
# A native bridge has no such settings, whatever its config says.
BRIDGE = {
    "rotary_adjacent_pairs": True,
    "use_local_attn": False,
    "use_attn_scale": True,
    "parallel_attn_mlp": False,
}


def choose_architecture(
    name: str, weights: Weights, config: Config, options: ReadingOptions, task: Task | str | None
) -> tuple[LensAdapter, Choice, list[str]]:
    """Give the weights' adapter, the choice of its architecture, and any warning."""
    stated = dict(config.values)
    if options.activation:
        stated["act_fn"] = activation_name(options.activation)
    if weights.naming == "TransformerBridge":
        stated |= BRIDGE
    if weights.heads:
        stated["n_heads"] = weights.heads
    open_settings = {key: values for key, values in _alternatives(weights).items() if key not in stated}
    variants = [
        LensAdapter(name, weights, architecture)
        for architecture in _variants(name, weights, stated, open_settings)
    ]
    chosen, score = variants[0], 1.0
    if len(variants) > 1:
        chosen, score = _that_solves(variants, options, task)
    if len(open_settings.get("n_heads", ())) > 1 and not score:
        raise UserError(
            f"The weights of {name} do not say how many heads they have, and solve the task with no number "
            f"of them. Save the config beside them, or give {option('config')}."
        )
    source = f"as {config.source} says" if config.values else "as given"
    if len(variants) > 1:
        source = f"of which {', '.join(open_settings)} are not recorded, and "
        source += "are what answers best" if score else "are only the usual ones"
    described = _describe(chosen, weights)
    reason = f"The weights are in the naming of {weights.naming}, and are run with {described}, {source}."
    warnings = []
    if not score:
        warnings.append(
            "The weights solve the task under no architecture that was tried. If the model did, save its "
            f"config beside them, or give {option('config')}."
        )
    return chosen, Choice(reason, "config", asdict(chosen.architecture)), warnings


def _alternatives(weights: Weights) -> dict[str, tuple[Any, ...]]:
    """List the values of each setting that the weights leave open, the most usual first."""
    alternatives: dict[str, tuple[Any, ...]] = {}
    if any("in" in block for block in weights.blocks):
        alternatives["act_fn"] = ("relu", "gelu", "silu", "tanh", "square")
    if weights.naming == "Nanda et al.":
        return alternatives | {"attention_dir": ("causal", "bidirectional")}
    if weights.final_norm is None:
        alternatives["normalization_type"] = (None, "LNPre", "RMSPre")
    alternatives["attention_dir"] = ("causal", "bidirectional")
    kinds = ("rotary",) if weights.positions is None else ("standard", "shortformer")
    inner = len(weights.blocks[0]["o"].weight)
    heads = tuple(count for count in (4, 1, 2, 3, 6, 8, 12, 16) if inner % count == 0)
    return alternatives | {"positional_embedding_type": kinds, "n_heads": heads}


def _variants(
    name: str, weights: Weights, stated: Mapping[str, Any], open_settings: Mapping[str, tuple[Any, ...]]
) -> list[Architecture]:
    """List every architecture that fits, from the one that departs least from the usual."""
    usual = {key: values[0] for key, values in open_settings.items()}
    try:
        base: Architecture = checked_value(Architecture, {**usual, **stated})
    except UserError as error:
        raise UserError(f"{name} cannot be run with this config or {option('activation')}. {error}") from None
    has_table = weights.positions is not None
    if has_table == (base.positional_embedding_type == "rotary") or len(weights.blocks[0]["o"].weight) % max(
        base.n_heads or 1, 1
    ):
        raise UserError(f"The config does not fit the positions or the heads of the weights in {name}.")
    changes = [dict(zip(open_settings, values, strict=True)) for values in product(*open_settings.values())]
    changes.sort(key=lambda change: sum(change[key] != usual[key] for key in change))
    return [replace(base, **change) for change in changes]


def _that_solves(
    variants: list[LensAdapter], options: ReadingOptions, task: Task | str | None
) -> tuple[LensAdapter, float]:
    """Keep the usual architecture, unless another clearly answers better."""
    trials = Trials(variants[0], options, task)
    usual = trials.best()[0]
    if usual.score == 1:
        return variants[0], usual.score
    candidates = [*trials.candidates([options.tokens] if options.tokens else (*USUAL, *OTHERS))]
    candidates = [inputs for inputs in candidates if trials.fits_exactly(inputs) or inputs == usual.inputs]
    shares = [
        max(_sampled_accuracies(variant, candidates, usual, options, task), default=0) for variant in variants
    ]
    rival = variants[int(np.argmax(shares))]
    score = usual.score if rival is variants[0] else Trials(rival, options, task).best()[0].score
    if score > usual.score + CLEAR_LEAD or 1 - score <= (1 - usual.score) / 2:
        return rival, score
    return variants[0], usual.score


def _sampled_accuracies(
    adapter: LensAdapter,
    candidates: list[Any],
    usual: Attempt,
    options: ReadingOptions,
    task: Task | str | None,
) -> Iterator[float]:
    """Yield the accuracy on a sample of pairs, for each format and task, at the best position and classes."""
    for inputs in candidates:
        n = inputs.order
        if isinstance(task, Task) and task.order != n:
            continue
        tables = np.array(
            [known.table.ravel() for known in (known_tasks(n) if task is None else [task_of_order(task, n)])]
        )
        sample = np.random.default_rng(0).permutation(n * n)[:SAMPLE]
        if inputs == usual.inputs and usual.score:
            wrong = usual.logits.argmax(axis=-1).ravel() != tables
            sample = np.union1d(sample, np.flatnonzero(wrong[wrong.sum(axis=1).argmin()])[: SAMPLE // 4])
        outputs = adapter.outputs(inputs, inputs.pairs[sample])
        assert isinstance(inputs.tokens, TokenFormat)
        for first in {0, inputs.tokens.offset("a")} if options.first_class is None else [options.first_class]:
            if first + n <= outputs.shape[-1]:
                answers = outputs[..., first : first + n].argmax(axis=-1)
                yield float((answers == tables[:, sample, None]).mean(axis=1).max())


def _describe(adapter: LensAdapter, weights: Weights) -> str:
    architecture = adapter.architecture
    norm = "no norms" if architecture.normalization_type is None else "norms without weights"
    parts = [
        f"{architecture.attention_dir} attention in {architecture.n_heads} heads",
        f"{architecture.positional_embedding_type} positions",
        "their own norms" if weights.final_norm else norm,
    ]
    return f"{', '.join(parts)} and {architecture.act_fn}"

"""A paragraph for a paper's methods, from what the result files say of how they were made."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from arithmoscope.claims.failures import group_of
from arithmoscope.modular.settings.recipes import RECIPES
from arithmoscope.store.provenance import Provenance, versions_behind
from arithmoscope.store.records import read_provenance
from arithmoscope.studies.study import Study
from arithmoscope.tasks.splits import steps_per_epoch

Settings = Sequence[Mapping[str, Any]]

PAINTING = (
    "Bouhsine, Painting Arithmetic: A Rational-Form Network for Visual Symbolic Computation in Latent Space "
    "(2026)",
    "LeCun, Cortes and Burges, The MNIST Database of Handwritten Digits",
)
KINDS = {
    "mlp_add": "an MLP on summed embeddings",
    "mlp_concat": "an MLP on concatenated embeddings",
    "attention": "a transformer",
}
SHOWN = {
    "arithmoscope": "arithmoscope",
    "jax": "JAX",
    "equinox": "Equinox",
    "optax": "Optax",
    "numpy": "NumPy",
    "ripser": "Ripser",
}


def methods_paragraph(study: Study, datasets: Iterable[str], root: Path) -> str:
    """The details of training are left out where the checkpoints were not kept."""
    records = [
        read_provenance(root / "datasets" / study.name / f"{name}.nc")
        for name in _with_sources(study, datasets)
    ]
    labels = {one["network"]: one for record in records for one in record.settings.get("networks", ())}
    members = {group_of(one.name): one for one in study.members if one.name in labels and one.trainings}
    files = (
        root / "checkpoints" / study.family / f"{own.name}.safetensors"
        for one in members.values()
        for own in one.trainings
    )
    trained = [read_provenance(file).settings for file in files if file.exists()]
    recipes = [*dict.fromkeys(one["recipe"] for one in labels.values())]
    seeds = Counter(map(group_of, labels)).values()
    modular = study.family == "modular"
    cited = (
        [RECIPES[name].source for name in recipes if name in RECIPES] + [RECIPES["manifolds"].source]
        if modular
        else PAINTING
    )
    sentences = [
        f"We measured {len(labels):,} networks, with {_either(seeds)} seed{'s' * ({*seeds} != {1})} for "
        "each configuration, "
        f"trained by the recipe {_either(f'“{one}”' for one in recipes)}." * bool(labels),
        *(
            (_modular if modular else _painters)([one for one in trained if "model" in one])
            if trained
            else ()
        ),
        _versions(records),
        f"The methods follow {'; '.join(dict.fromkeys(cited))}.",
    ]
    return " ".join(filter(None, sentences))


def _with_sources(study: Study, datasets: Iterable[str]) -> Iterator[str]:
    for name in datasets:
        yield name
        yield from _with_sources(study, study.summaries[name].reads if name in study.summaries else ())


def _modular(trained: Settings) -> Iterator[str]:
    usual = {"weight_decay": 0, "beta_2": 0.999, "task": None}
    each = [{**usual, **one["model"], **one["training"]} for one in trained]

    def values(key: str) -> str:
        return _either(one[key] for one in each)

    tasks = (
        one["task"] or f"a{'-' if one['operation'] == 'subtract' else '+'}b mod {one['modulus']}"
        for one in each
    )
    yield f"The task was {_either(tasks)}, with a training fraction of {values('train_fraction')}."
    kinds = _either(KINDS.get(one.get("kind", ""), "a network of our own") for one in each)
    layers = (
        f"{values('depth')} hidden layer{'s' * (values('depth') != '1')} of {values('hidden_width')} neurons"
    )
    yield f"The model was {kinds}, with embeddings of width {values('embedding_width')} and {layers}."
    if rates := {one["attention_rate"] for one in each if one.get("kind") == "attention"}:
        yield f"The attention rate was {_either(rates)}."
    steps = (
        one["max_epochs"] * steps_per_epoch(one["modulus"], one["train_fraction"], one["batch_size"])
        for one in each
    )
    decayed, penalised, stopped = (
        any(one[key] for one in each) for key in ("weight_decay", "l2_penalty", "early_stop")
    )
    batches = _either(one["batch_size"] or "all" for one in each)
    yield (
        f"It was trained by Adam{'W' * decayed} (learning rate {values('learning_rate')}, β₂ "
        f"{values('beta_2')}"
        + f", weight decay {values('weight_decay')}" * decayed
        + f", L2 penalty {values('l2_penalty')}" * penalised
        + f") on batches of {batches} training pairs, for {'at most ' * stopped}{_either(steps)} steps"
        + ", stopping once the first layer's neurons each had one frequency" * stopped
        + "."
    )


def _painters(trained: Settings) -> Iterator[str]:
    models = [one["model"] for one in trained if one["stage"] != 1] or [trained[0]["model"]]
    depth, width, trunk = (_either(one[key] for one in models) for key in ("depth", "trunk_width", "trunk"))
    yield f"The painter's trunk had {depth} layer{'s' * (depth != '1')} of {width} {trunk} units."
    for stage in dict.fromkeys(one["stage"] for one in trained):
        schedules = [one["schedule"] for one in trained if one["stage"] == stage]
        steps, rate, decay, optimiser = (
            _either(one[key] for one in schedules)
            for key in ("steps", "learning_rate", "weight_decay", "optimiser")
        )
        name = "Joint training" if stage == "joint" else f"Phase {stage}"
        yield f"{name} took {steps} steps ({optimiser}, peak learning rate {rate}, weight decay {decay})."


def _versions(records: Sequence[Provenance]) -> str:
    versions = versions_behind(records)
    used = (f"{shown} {_either(versions[name])}" for name, shown in SHOWN.items() if name in versions)
    return f"We used {', '.join(used)}."


def _either(values: Iterable[Any]) -> str:
    distinct = [*dict.fromkeys(values)]
    ordered = distinct if any(isinstance(one, str) for one in distinct) else sorted(distinct)
    *others, last = [
        f"{one:,g}" if isinstance(one, float) else f"{one:,}" if isinstance(one, int) else one
        for one in ordered
    ] or [""]
    return f"{', '.join(others)} or {last}" if others else last

"""A paragraph for a paper's methods, from what the result files say of how they were made."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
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
LIBRARIES = {
    "arithmoscope": "arithmoscope",
    "jax": "JAX",
    "equinox": "Equinox",
    "optax": "Optax",
    "numpy": "NumPy",
    "ripser": "Ripser",
}


def methods_paragraph(study: Study, datasets: Iterable[str], root: Path) -> str:
    """Say which networks are behind some datasets, how they were trained, and by what libraries and papers.

    The details of training are left out where the checkpoints were not kept.
    """
    records = [
        read_provenance(root / "datasets" / study.name / f"{name}.nc")
        for name in _with_sources(study, datasets)
    ]
    networks = {
        labels["network"]: labels for record in records for labels in record.settings.get("networks", ())
    }
    recipes = [*dict.fromkeys(labels["recipe"] for labels in networks.values())]
    is_modular = study.family == "modular"
    sentences = []
    if networks:
        sentences.append(_networks(networks, recipes))
    if stored := _stored_settings(study, networks, root):
        trained = [settings for settings in stored if "model" in settings]
        sentences += _modular(trained) if is_modular else _painters(trained)
    sentences.append(_versions(records))
    cited: Sequence[str] = PAINTING
    if is_modular:
        cited = [RECIPES[name].source for name in (*recipes, "manifolds") if name in RECIPES]
    sentences.append(f"The methods follow {'; '.join(dict.fromkeys(cited))}.")
    return " ".join(sentences)


def _networks(names: Collection[str], recipes: Iterable[str]) -> str:
    """The sentence on how many networks were measured."""
    seeds = _counted(Counter(map(group_of, names)).values(), "seed")
    quoted = _either(f"“{recipe}”" for recipe in recipes)
    return (
        f"We measured {len(names):,} networks, with {seeds} for each configuration, "
        f"trained by the recipe {quoted}."
    )


def _stored_settings(study: Study, names: Collection[str], root: Path) -> Settings:
    """The settings in the checkpoints of one seed of each group, where those are here."""
    members = {
        group_of(member.name): member for member in study.members if member.name in names and member.trainings
    }
    files = [
        root / "checkpoints" / study.family / f"{training.name}.safetensors"
        for member in members.values()
        for training in member.trainings
    ]
    return [read_provenance(file).settings for file in files if file.exists()]


def _with_sources(study: Study, datasets: Iterable[str]) -> Iterator[str]:
    """Each dataset, followed by those that it is a summary of."""
    for name in datasets:
        yield name
        yield from _with_sources(study, study.summaries[name].reads if name in study.summaries else ())


def _modular(trained: Settings) -> Iterator[str]:
    """The sentences on the task, the model and the training of modular networks."""
    networks = [{**settings["model"], **settings["training"]} for settings in trained]

    def values(key: str) -> list[Any]:
        return [network[key] for network in networks]

    tasks = _either(map(_task, networks))
    yield f"The task was {tasks}, with a training fraction of {_either(values('train_fraction'))}."

    kinds = _either(KINDS.get(network.get("kind", ""), "a network of our own") for network in networks)
    layers = f"{_counted(values('depth'), 'hidden layer')} of {_either(values('hidden_width'))} neurons"
    width = _either(values("embedding_width"))
    yield f"The model was {kinds}, with embeddings of width {width} and {layers}."
    if rates := {network["attention_rate"] for network in networks if network.get("kind") == "attention"}:
        yield f"The attention rate was {_either(rates)}."

    optimiser = "Adam"
    details = f"learning rate {_either(values('learning_rate'))}, β₂ {_either(values('beta_2'))}"
    if any(values("weight_decay")):
        optimiser = "AdamW"
        details += f", weight decay {_either(values('weight_decay'))}"
    if any(values("l2_penalty")):
        details += f", L2 penalty {_either(values('l2_penalty'))}"
    batches = _either(size or "all" for size in values("batch_size"))
    length = f"{_either(map(_steps, networks))} steps"
    if any(values("early_stop")):
        length = f"at most {length}, stopping once the first layer's neurons each had one frequency"
    yield f"It was trained by {optimiser} ({details}) on batches of {batches} training pairs, for {length}."


def _task(network: Mapping[str, Any]) -> str:
    """The name of a network's task. Plain `a+b` and `a-b` take their modulus from the model."""
    task = network["task"]
    return f"{task} mod {network['modulus']}" if task in ("a+b", "a-b") else task


def _steps(network: Mapping[str, Any]) -> int:
    per_epoch = steps_per_epoch(network["modulus"], network["train_fraction"], network["batch_size"])
    return network["max_epochs"] * per_epoch


def _painters(trained: Settings) -> Iterator[str]:
    """The sentences on the trunk of painters, and on each stage of their training."""
    models = [settings["model"] for settings in trained if settings["stage"] != 1] or [trained[0]["model"]]
    layers = _counted((model["depth"] for model in models), "layer")
    width = _either(model["trunk_width"] for model in models)
    trunk = _either(model["trunk"] for model in models)
    yield f"The painter's trunk had {layers} of {width} {trunk} units."
    for stage in dict.fromkeys(settings["stage"] for settings in trained):
        schedules = [settings["schedule"] for settings in trained if settings["stage"] == stage]
        steps, rate, decay, optimiser = (
            _either(schedule[key] for schedule in schedules)
            for key in ("steps", "learning_rate", "weight_decay", "optimiser")
        )
        name = "Joint training" if stage == "joint" else f"Phase {stage}"
        yield f"{name} took {steps} steps ({optimiser}, peak learning rate {rate}, weight decay {decay})."


def _versions(records: Sequence[Provenance]) -> str:
    versions = versions_behind(records)
    used = (f"{shown} {_either(versions[name])}" for name, shown in LIBRARIES.items() if name in versions)
    return f"We used {', '.join(used)}."


def _counted(counts: Iterable[int], noun: str) -> str:
    """Counts of something in words, such as `1 seed` or `1 or 3 seeds`."""
    number = _either(counts)
    return f"{number} {noun}" if number == "1" else f"{number} {noun}s"


def _either(values: Iterable[Any]) -> str:
    """The distinct values as alternatives, such as `1, 2 or 3`. Numbers go in order of size."""
    distinct = [*dict.fromkeys(values)]
    if not any(isinstance(value, str) for value in distinct):
        distinct.sort()
    *others, last = [_in_words(value) for value in distinct] or [""]
    return f"{', '.join(others)} or {last}" if others else last


def _in_words(value: float | str) -> str:
    if isinstance(value, float):
        return f"{value:,g}"
    return f"{value:,}" if isinstance(value, int) else value

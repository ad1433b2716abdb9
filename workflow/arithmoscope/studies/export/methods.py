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
from arithmoscope.tasks.task import Task, table_file

Settings = Sequence[Mapping[str, Any]]

PAINTING = (
    "Bouhsine, Painting Arithmetic: A Rational-Form Network for Visual Symbolic Computation in Latent Space "
    "(2026)",
    "LeCun, Cortes and Burges, The MNIST Database of Handwritten Digits",
)
TRAINED_ELSEWHERE = ("outside", "published")
KINDS = {
    "mlp_add": "an MLP on summed embeddings",
    "mlp_concat": "an MLP on concatenated embeddings",
    "attention": "a transformer",
    "decoder": "a causal decoder",
}
OPTIMISERS = {
    "adamw": "AdamW",
    "sgd": "SGD",
    "muon": "Muon",
    "grokfast": "AdamW with Grokfast",
    "orthogonal": "AdamW on gradients orthogonal to the weights",
}
LOSSES = {"cross_entropy": "cross-entropy", "squared_error": "squared error", "stablemax": "StableMax"}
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
    measured = {
        labels["network"]: labels for record in records for labels in record.settings.get("networks", ())
    }
    elsewhere = [name for name, labels in measured.items() if labels.get("population") in TRAINED_ELSEWHERE]
    networks = {name: labels for name, labels in measured.items() if name not in elsewhere}
    recipes = [*dict.fromkeys(labels["recipe"] for labels in networks.values())]
    is_modular = study.family == "modular"
    sentences = []
    if networks:
        sentences.append(_networks(networks, recipes))
    if stored := _stored_settings(study, networks, root):
        trained = [settings for settings in stored if "model" in settings]
        if trained:
            sentences += _modular(trained) if is_modular else _painters(trained)
        if loops := [settings for settings in stored if "loop" in settings]:
            tasks = _either(settings["given"]["task"] for settings in loops)
            sentences.append(f"The task was {tasks}, and the model and its training were our own.")
    if elsewhere:
        names = ", ".join(name.partition("/")[2] for name in elsewhere)
        also = "also " if networks else ""
        sentences.append(
            f"We {also}measured {_counted([len(elsewhere)], 'model')} trained elsewhere ({names})."
        )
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
        f"We measured {_counted([len(names)], 'network')}, with {seeds} for each configuration, "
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
    tasks = _either(map(_task, networks))
    yield f"The task was {tasks}, with a training fraction of {_values(networks, 'train_fraction')}."
    if any(network["label_noise"] for network in networks):
        yield f"A share of {_values(networks, 'label_noise')} of the training labels was drawn at random."
    if own := [settings["class"] for settings in trained if "class" in settings]:
        yield f"The architecture {_either(own)} was our own."
    if ours := [settings["model"] for settings in trained if "class" not in settings]:
        yield from _models(ours)
    yield from _training(networks)


def _models(models: Settings) -> Iterator[str]:
    kinds = _either(KINDS[model["kind"]] for model in models)
    depths = _counted((model["depth"] for model in models), "hidden layer")
    layers = f"{depths} of {_values(models, 'hidden_width')} {_values(models, 'activation')} neurons"
    inputs = _either(
        "one-hot inputs" if model["one_hot"] else f"embeddings of width {model['embedding_width']}"
        for model in models
    )
    yield f"The model was {kinds}, with {inputs} and {layers}."
    if rates := {model["attention_rate"] for model in models if model["kind"] == "attention"}:
        yield f"The attention rate was {_either(rates)}."
    if any(model["layer_norm"] for model in models):
        yield (
            "It had layer norms." if all(model["layer_norm"] for model in models) else "Some had layer norms."
        )
    rules = _either(f"“{model['initialisation']}”" for model in models)
    yield f"Its weights were drawn by the rule {rules}, at {_values(models, 'init_scale')} times its scale."


def _training(networks: Settings) -> Iterator[str]:
    details = [f"learning rate {_values(networks, 'learning_rate')}"]
    if with_adam := [network for network in networks if network["optimiser"] != "sgd"]:
        details.append(f"β₂ {_values(with_adam, 'beta_2')}")
    for key, name in (
        ("weight_decay", "weight decay"),
        ("l2_penalty", "L2 penalty"),
        ("warmup_steps", "warm-up steps"),
    ):
        if any(network[key] for network in networks):
            details.append(f"{name} {_values(networks, key)}")
    details.append(f"a {_values(networks, 'schedule')} schedule")
    optimisers = _either(map(_optimiser, networks))
    losses = _either(LOSSES[network["loss"]] for network in networks)
    batches = _either(network["batch_size"] or "all" for network in networks)
    length = f"{_either(map(_steps, networks))} steps"
    if any(network["early_stop"] for network in networks):
        length = f"at most {length}, stopping once the first layer's neurons each had one frequency"
    yield (
        f"It was trained on {losses} by {optimisers} ({', '.join(details)}), on batches of {batches} "
        f"training pairs, for {length}."
    )
    if any(network["fixed_norm"] for network in networks):
        which = "The" if all(network["fixed_norm"] for network in networks) else "In some networks, the"
        yield f"{which} weights were rescaled to their initial norm after every step."


def _optimiser(network: Mapping[str, Any]) -> str:
    if network["optimiser"] == "adamw" and not network["weight_decay"]:
        return "Adam"
    return OPTIMISERS.get(network["optimiser"], "an optimiser of our own")


def _values(networks: Settings, key: str) -> str:
    return _either(network[key] for network in networks)


def _task(network: Mapping[str, Any]) -> str:
    """The name of a network's task. Plain `a+b` and `a-b` take their modulus from the model."""
    task = network["task"]
    return f"{task} mod {network['modulus']}" if task in ("a+b", "a-b") else task


def _steps(network: Mapping[str, Any]) -> int:
    is_formula = " mod " in network["task"] and not table_file(network["task"])
    pairs = Task.parse(network["task"]).pairs if is_formula else network["modulus"] ** 2
    per_epoch = steps_per_epoch(pairs, network["train_fraction"], network["batch_size"])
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

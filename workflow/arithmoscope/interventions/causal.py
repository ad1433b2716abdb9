"""Every layer's tests as one dataset, with the verdict on them in a sentence."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import xarray as xr

from arithmoscope.instruments.stages import Stages
from arithmoscope.interventions.layer_tests import FORMS, LayerTester, LayerTests
from arithmoscope.interventions.scores import Score
from arithmoscope.recordings.model import Model
from arithmoscope.store.labelled import labelled

TESTS = (
    *("intact", "without_layer", "layer_control", "form_only", "only_control", "form_removed", "control"),
    *(f"{form}_{edit}" for form in FORMS for edit in ("only", "removed")),
    *("cosets_only", "cosets_only_control", "cosets_removed", "cosets_control"),
)
HEADLINE_TESTS = {
    "without_layer": "with the layer at its mean",
    "form_only": "with the form alone",
    "form_removed": "without the form",
    "control": "without as much in other directions",
}
NOUNS = {
    "disc": ("a disc at", "discs at"),
    "torus": ("a torus at", "tori at"),
    "clock": ("a Clock at", "Clocks at"),
    "waves": ("waves at", "waves at"),
    "representations": ("the representation", "the representations"),
}
DOUBTS = {
    "no form": "The layer has no one form.",
    "not enough": "Too little stays right with the form alone.",
    "not needed": "Too much stays right without the form.",
    "control": "A control edit does nearly as much harm.",
    "rival": "Another form passes the same tests.",
    "no steering": "Turning a frequency does not turn its wave in the logits.",
}
MOST_LISTED = 8

Forms = Mapping[str, tuple[str, Mapping[int, str]]]  # each layer's form, and that of each of its clusters


def causal_tests(model: Model, stages: Stages, forms: Forms, each_cluster: bool = True) -> xr.Dataset:
    """Test each layer by intervention.

    Without `each_cluster`, only the tests that decide the verdict are run.
    """
    tests = {
        stage: LayerTester(model, stages, stage).run(*forms[stage], each_cluster) for stage in stages.layers
    }
    layers = [*tests.values()]
    scores = np.array([[layer.scores.get(test, Score()) for test in TESTS] for layer in layers])
    by_cluster = np.full((len(layers), len(stages.frequencies), 2, 2), np.nan)
    turns = np.full((len(layers), len(stages.frequencies), 3), np.nan)
    for row, layer in enumerate(layers):
        for number in layer.alone:
            by_cluster[row, number - 1] = layer.alone[number], layer.without[number]
        for number, steering in layer.steering.items():
            turns[row, number - 1] = np.degrees(steering[:3])
    names = stages.task.harmonics.names if stages.task.harmonics else ()
    return xr.Dataset(
        {
            "finding": labelled("", _finding(layers, names), "what the interventions show, in words"),
            "verified": labelled("", not layers[0].failure, "whether the first layer computes by its form"),
            "needed": labelled(
                "stage", [float(layer.is_needed) for layer in layers], "1 if the layer is needed"
            ),
            "passes": labelled(
                "stage", [float(not layer.failure) for layer in layers], "1 if its account is verified"
            ),
            "account": labelled("stage", [layer.account for layer in layers], "what was kept and removed"),
            "edited_accuracy": labelled(
                "stage test", scores[..., 0], "accuracy under an edit of the layer", (0, 1)
            ),
            "edited_loss": labelled("stage test", scores[..., 1], "cross-entropy under that edit"),
            "cluster_accuracy": labelled(
                "stage frequency kept", by_cluster[..., 0], "accuracy with one cluster alone, or without it"
            ),
            "cluster_loss": labelled(
                "stage frequency kept", by_cluster[..., 1], "cross-entropy under that edit"
            ),
            "steering": labelled(
                "stage frequency wave", turns, "degrees that the logits' waves move, when one is turned by 90"
            ),
        },
        {
            "stage": [*tests],
            "test": [*TESTS],
            "frequency": stages.frequencies,
            "kept": ["alone", "without"],
            "wave": ["own", "others", "control"],
        },
    )


def percent(share: float) -> str:
    """Write a share as a whole percentage, rounded down so that one wrong pair is not 100%."""
    return f"{math.floor(100 * share + 1e-6)}%"


def _finding(layers: Sequence[LayerTests], names: Sequence[str]) -> str:
    first = layers[0]
    if first.failure == "unsolved":
        accuracy = np.nanmin([first.scores[name].accuracy for name in ("intact", "held_out")])
        pairs = (
            "its pairs"
            if accuracy == first.scores["intact"].accuracy
            else "the pairs that it was not trained on"
        )
        return f"Nothing is verified, since the model gets only {percent(accuracy)} of {pairs} right."
    needed = [depth for depth, layer in enumerate(layers, start=1) if layer.is_needed]
    if first.is_needed:
        return _describe(1, first, names)
    idle = f"Layer 1 is not needed: without it {percent(first.scores['without_layer'].accuracy)} stays right."
    if not needed:
        return idle if len(layers) == 1 else f"{idle} Nor is any other layer by itself."
    return f"{idle} {_describe(needed[0], layers[needed[0] - 1], names)}"


def _describe(depth: int, layer: LayerTests, names: Sequence[str]) -> str:
    accuracy = {name: percent(score.accuracy) for name, score in layer.scores.items() if score.accuracy >= 0}
    without = accuracy["without_layer"]
    sentences = [f"Layer {depth} is needed, since without it {without} stays right, but it has no clusters."]
    if layer.account:
        listed = [names[number - 1] for number in layer.harmonics]
        what = f"{NOUNS[layer.account][len(listed) > 1]} {_name_harmonics(listed, layer.account)}"
        it = "them" if len(listed) > 1 or layer.account == "waves" else "it"
        alone, removed = accuracy["form_only"], accuracy["form_removed"]
        edits = f"with {it} alone {alone} stays right, and without {it} {removed}"
        sentences = [f"Layer {depth} computes by {what}: {edits}."]
        if layer.failure:
            sentences = [
                f"Layer {depth} has {what}, but is not verified to compute by {it}: {edits}.",
                DOUBTS[layer.failure],
            ]
    if "cosets_only" in accuracy:
        outcome = "fails" if layer.failure_of("cosets") else "passes"
        sentences.append(
            f"The account by cosets {outcome}: means on cosets hold {percent(layer.coset_share)} of the "
            f"layer, with them alone {accuracy['cosets_only']} stays right, and without them "
            f"{accuracy['cosets_removed']}."
        )
    return " ".join(sentences)


def _name_harmonics(names: Sequence[str], account: str) -> str:
    if len(names) > MOST_LISTED and account != "representations":
        return f"{len(names)} frequencies"
    return listing(names)


def listing(items: Sequence[str]) -> str:
    """Join some items as a sentence does, as in `3, 15 and 17`."""
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else items[0]

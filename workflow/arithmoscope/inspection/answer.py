"""What an inspection's page leads with: the verdict, and the two older metrics beside Zhong's networks."""

from typing import NamedTuple

import xarray as xr

from arithmoscope.inspection.causal_parts import finding, is_tested
from arithmoscope.inspection.parts import is_cyclic, metric_statistics, verdict

# The lowest value that each metric can take, and its value on Zhong et al.'s Attention 0.0 and 1.0.
MARKS = {"gradient_symmetricity": (-1, 0.994, 0.346), "distance_irrelevance": (0, 0.172, 0.848)}
NEARER = ("nearer fixed attention", "between the two", "nearer learned attention")
FORMS = {
    "disc": (
        "The first layer forms a disc",
        "It puts a and b on a circle and adds the two points, so that all the pairs fill a disc. Zhong et "
        "al. call this a Pizza.",
    ),
    "torus": (
        "The first layer forms a torus",
        "It keeps one circle for a and another for b, and leaves it to later steps to combine them.",
    ),
    "clock": (
        "The first layer forms a Clock",
        "It has already combined a and b: all the pairs with the same answer lie at one point of a circle.",
    ),
    "mixed": ("The first layer mixes forms", "No one form carries enough of its power to name the layer."),
    "none": (
        "The first layer has no form that we can name",
        "The evidence is too thin for a disc, a torus or a Clock, or it fits none of them.",
    ),
}


class Scale(NamedTuple):
    """A metric's value, on a scale from `low` to 1 that marks Zhong et al.'s two networks."""

    name: str
    value: float
    low: float
    fixed: float
    learned: float

    def place(self, value: float) -> float:
        """Where a value lies along the scale, from 0 to 1."""
        return (value - self.low) / (1 - self.low)

    @property
    def nearer(self) -> str:
        """Which mark the value is near, in words, by its third of the way from one to the other."""
        share = (self.value - self.fixed) / (self.learned - self.fixed)
        if share > 2 / 3:
            return NEARER[2]
        if share > 1 / 3:
            return NEARER[1]
        return NEARER[0]


class Answer(NamedTuple):
    """The verdict in words, with the scales that are shown below it."""

    headline: str
    because: str
    meaning: str
    scales: list[Scale]


def answer_of(inspection: xr.Dataset) -> Answer:
    scales = []
    if is_cyclic(inspection):
        for name, (lowest, pizza, clock) in MARKS.items():
            if statistics := metric_statistics(inspection[name]):
                low = lowest if statistics["avg"] < 0 else 0
                scales.append(Scale(name.replace("_", " "), statistics["avg"], low, pizza, clock))
    first_layer = verdict(inspection)
    if not first_layer:
        why = "A verdict needs the first layer's pre-activations, and none were measured."
        return Answer("There is no verdict on the first layer", why, "", scales)
    headline, meaning = FORMS[first_layer["form"]]
    dissenters = sum(scale.nearer == NEARER[-1] for scale in scales) if first_layer["form"] == "disc" else 0
    if dissenters == 1:
        meaning += (
            " One older metric, below, is nearer the Clock all the same: it describes the whole network."
        )
    elif dissenters:
        meaning += (
            " Both older metrics, below, are nearer the Clock all the same: they describe the whole network."
        )
    if not is_tested(inspection):
        return Answer(headline, f"{first_layer['because']} {finding(inspection)}", meaning, scales)
    lead, _, rest = finding(inspection).partition(". ")
    return Answer(
        lead.removesuffix("."), f"{rest} {headline}. {first_layer['because']}".strip(), meaning, scales
    )

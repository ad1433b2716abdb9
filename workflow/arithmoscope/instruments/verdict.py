"""One word for a layer, from the forms of its clusters and the power that each carries."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from arithmoscope.measures.forms import FORMS, Form

MOST, NEARLY_ALL = 0.5, 0.75
WORDS = {
    "disc": ("a disc", "discs"),
    "torus": ("a torus", "tori"),
    "clock": ("a Clock", "Clocks"),
    "mixed": ("a mixture of forms", "mixtures of forms"),
}


class Verdict(NamedTuple):
    """A layer's form, and a sentence that gives the reason."""

    form: Form
    because: str


def layer_verdict(clusters: Mapping[Form, list[float]], live_power: float) -> Verdict:
    """Name a layer's form from the forms of its clusters.

    `clusters` has the variance of each cluster of each form, and `live_power` that of all live neurons.

    A form is the verdict if it carries over half of that, and three quarters of what has any form.
    """
    count = sum(map(len, clusters.values()))
    if not count:
        return Verdict("none", "No harmonic has enough live neurons to make a cluster.")
    shares = {form: sum(clusters[form]) / live_power for form in FORMS[:-1] if clusters.get(form)}
    if not shares:
        which = "The one cluster does not have" if count == 1 else f"None of the {count} clusters has"
        return Verdict("none", f"{which} the fit, the rank and the phases of a disc, a torus or a Clock.")
    named = sum(shares.values())
    ranked = sorted(shares, key=lambda form: -shares[form])
    if named <= MOST:
        return Verdict("none", f"Clusters with a form carry only {_percent(named)} of the layer's power.")
    first, *others = (_describe(form, len(clusters[form]), shares[form]) for form in ranked)
    noun = "cluster" if count == 1 else "clusters"
    sentence = f"Of {count} {noun}, {first} of the layer's power"
    leads = shares[ranked[0]] > MOST and shares[ranked[0]] >= NEARLY_ALL * named
    return Verdict(ranked[0] if leads else "mixed", ", and ".join([sentence, *others]) + ".")


def _describe(form: str, count: int, share: float) -> str:
    singular, plural = WORDS[form]
    predicate = f"is {singular}" if count == 1 else f"are {plural}"
    return f"{count} {predicate} with {_percent(share)}"


def _percent(share: float) -> str:
    return f"{math.floor(100 * share + 1e-3)}%" if share >= 0.01 else "under 1%"

"""The report's first screen: what each paper claims in plain words, and how surely a run has tested it."""

from collections.abc import Sequence
from typing import NamedTuple

from arithmoscope.claims.lines import PUBLISHED
from arithmoscope.claims.readings import INELIGIBLE
from arithmoscope.report.parts import Row


class Overview(NamedTuple):
    """A paper in plain words, with the figure that stands for it.

    `headlines` restates, by claim, what the paper's abstract and introduction put first.
    """

    about: str
    figure: str
    headlines: dict[str, str]


OVERVIEWS = {
    "modular": Overview(
        "Networks that learn to add around a clock face were thought to do it in two different ways, the "
        "“Clock” and the “Pizza”. This paper says that they all build the same few shapes.",
        "figure_01_clock_and_pizza",
        {
            "M9": "The first layer forms a disc, or in one design a torus.",
            "M7": "The two transformers, which were said to differ, are the most alike of all.",
            "M10": "The network turns that shape into a circle of answers.",
        },
    ),
    "painting": Overview(
        "A small network is shown two handwritten digits and an operator, and paints the answer. This paper "
        "says that one can find, and edit, the parts that do each operation.",
        "painted_answers",
        {
            "P1": "It paints the right answer 97 times in 100.",
            "P13": "Cutting its × units harms multiplication most.",
            "P17": "A push inside it turns one operator into another.",
        },
    ),
}


def how_sure(lines: Sequence[Row]) -> str:
    """Say whose readings one paper's claims have, and on how many networks they rest."""
    borrowed = [line for line in lines if line["read_by"] == PUBLISHED]
    read = [line for line in lines if line["read_by"] != PUBLISHED and line["reading"] not in INELIGIBLE]
    sentences = []
    if counts := [line["networks"] for line in read if line["networks"]]:
        span = str(max(counts)) if min(counts) == max(counts) else f"{min(counts)} to {max(counts)}"
        sentences.append(
            f"The readings rest on {span} networks of each kind, by the authors' recipes and with "
            "95% intervals."
        )
    if borrowed:
        sentences.append(
            f"For {len(borrowed)} of the claims this run has too few networks, or not the authors' recipe, "
            "so it shows the published reading, with its own number beside the published range."
        )
    return " ".join(sentences) or "No claim here has enough networks by the authors' recipe for a reading."

"""The report's first screen: what each paper claims in plain words, and how surely a run has tested it."""

from collections.abc import Sequence
from typing import NamedTuple

from arithmoscope.claims.criterion import NOT_RUN, PROVISIONAL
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
            "M7": "The Clock and Pizza networks are the most alike of all.",
            "M10": "Later layers turn that shape into a circle of answers.",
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
    """On how many networks the readings of one paper rest, and whether those follow its recipe."""
    tested = [line for line in lines if line["reading"] != NOT_RUN and int(line["networks"])]
    if not tested:
        return "Nothing was tested on trained networks."
    counts = [int(line["networks"]) for line in tested]
    fewest, most = min(counts), max(counts)
    span = str(most) if fewest == most else f"{fewest} to {most}"
    networks = f"{span} {'network' if most == 1 else 'networks'} of each kind"
    loose = sum(line["reading"].startswith(PROVISIONAL) for line in tested)
    if loose == len(tested):
        sentence = f"Provisional: it rests on {networks}, too few for an interval."
    elif loose:
        sentence = (
            f"It rests on {networks}; {loose} of these {len(tested)} readings have too few for an interval."
        )
    else:
        sentence = f"It rests on {networks}, with 95% intervals."
    if others := sorted({line["recipe"] for line in tested if not line["recipe"].startswith("paper")}):
        which = "Some" if any(line["recipe"].startswith("paper") for line in tested) else "They"
        sentence += f" {which} were not trained by the paper's recipe, but by ours: {'; '.join(others)}."
    return sentence

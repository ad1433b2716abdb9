"""Where in a language model the operands arrive and the answer is made, and in what form."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import xarray as xr
from jaxtyping import Bool, Float, Int

from arithmoscope.inspection.numbers.block_waves import TunedCluster, form_of, tuned_clusters
from arithmoscope.interventions.parts import LayerParts
from arithmoscope.measures.cell_means import CellMeans
from arithmoscope.recordings.recording import Layer
from arithmoscope.store.labelled import labelled
from arithmoscope.tasks.questions import Questions
from arithmoscope.tasks.task import harmonics_of

PARTS = ("a", "b", "answer")
RISE, LEAST_PEAK = 0.15, 0.02  # of the answer's greatest share; and the least that this must be
SIDE, MOST_PICTURES = 20, 8  # a picture is of so many values of each operand

Blocks = Sequence[Mapping[int, TunedCluster]]


class Gathered:
    """What is kept of a pass over all prompts: sums by cell, and the neurons on a corner of the grid.

    One prompt of each cell is held out of the sums, for the interventions.
    """

    def __init__(self, questions: Questions, given_answers: Int[np.ndarray, " prompt"]) -> None:
        self.questions = questions
        shuffled = np.random.default_rng(0).permutation(len(questions.cells))
        self.held_out = shuffled[np.unique(questions.cells[shuffled], return_index=True)[1]]
        counted = ~np.isin(np.arange(len(shuffled)), self.held_out)
        self.cells = CellMeans(questions.cells, given_answers, counted)
        self.is_right = np.zeros(len(shuffled), bool)
        self.widths: dict[str, int] = {}
        values_a, values_b = (np.unique(column) for column in questions.operands.T)
        self.corner = values_a[-SIDE:], values_b[:SIDE]  # where a difference is defined too
        self.pictures: dict[str, np.ndarray] = {}

    def add(
        self, prompts: np.ndarray, sites: Mapping[str, np.ndarray], is_right: Bool[np.ndarray, " row"]
    ) -> None:
        self.is_right[prompts] = is_right
        rows, columns = (self.questions.operands[prompts] - [side[0] for side in self.corner]).T
        shown = (rows >= 0) & (columns < SIDE)
        for site, values in sites.items():
            self.widths[site] = values.shape[1]
            self.cells.add(site, prompts, values)
            if site.startswith("layer") and site not in self.pictures:
                self.pictures[site] = np.full((*map(len, self.corner), values.shape[1]), np.nan, np.float16)
            if site.startswith("layer"):
                self.pictures[site][rows[shown], columns[shown]] = values[shown]

    def means(self, site: str) -> Layer:
        order = self.questions.residues.order
        return self.cells.means(site).reshape(order, order, -1)


class Adding(NamedTuple):
    """The blocks' measures, their tuned clusters, and the numbers of those that make the answer."""

    dataset: xr.Dataset
    clusters: Blocks
    making: list[int]


def how_it_adds(gathered: Gathered) -> Adding:
    task = gathered.questions.residues
    frequencies = harmonics_of(task).numbers
    depth = sum(site.startswith("stream") for site in gathered.widths) - 1
    by_period = np.array([_shares(gathered, f"stream {site}") for site in range(depth + 1)])
    of_a, of_b, of_answer = by_period.sum(axis=1).T
    both = np.minimum(of_a, of_b)[1:]
    rises = np.diff(of_answer) >= RISE * of_answer.max()
    making = (np.flatnonzero(rises) + 1).tolist() if of_answer.max() >= LEAST_PEAK else []
    blocks = [
        tuned_clusters(gathered.means(site), gathered.cells.variance(site), task)
        if site in gathered.widths
        else {}
        for site in (f"layer {block}" for block in range(1, depth + 1))
    ]

    def by_cluster(measure: str, long_name: str, empty: Any = np.nan) -> xr.Variable:
        values = [[getattr(block.get(f), measure, empty) for f in frequencies] for block in blocks]
        return labelled("block frequency", values, long_name)

    counts = [[len(block[f].neurons) if f in block else 0 for f in frequencies] for block in blocks]
    dataset = xr.Dataset(
        {
            "share": labelled(
                "block part", by_period[1:].sum(axis=1), "share of the stream's variance after a block"
            ),
            "period_share": labelled("block frequency part", by_period[1:], "the same, at one frequency"),
            "chance_share": labelled(
                "",
                (task.order - 1) / (len(gathered.is_right) - task.order**2),
                "the share that shuffled remainders would have",
            ),
            "arrival": labelled(
                "",
                1 + int(np.argmax(both >= both.max() / 2)),
                "the block by which both operands have arrived",
            ),
            "is_making": labelled(
                "block", np.isin(range(1, depth + 1), making), "whether the answer's share rises there"
            ),
            "neurons": labelled("block frequency", counts, "neurons that are tuned to a frequency"),
            "shuffled_neurons": by_cluster("by_luck", "the most that are when the remainders are shuffled"),
            "form": by_cluster("form", "disc, torus, clock, mixed or none", "none"),
            "cluster_power": by_cluster("power", "those neurons' variance over the pairs of remainders"),
            "phase_locking": by_cluster("locking", "how constant φa ∓ φb is among them"),
            "first_order": by_cluster("of_operands", "the share of their wave that follows a or b"),
            "second_order": by_cluster("of_answer", "the share that follows the answer"),
            "block_form": labelled(
                "block", [form_of([block], task.order) for block in blocks], "a block's form"
            ),
            "verdict": labelled(
                "",
                form_of([blocks[at - 1] for at in making], task.order),
                "the form of the blocks that make the answer",
            ),
        },
        {"block": np.arange(1, depth + 1), "frequency": frequencies, "part": [*PARTS]},
    )
    return Adding(dataset.merge(_pictures(gathered, blocks, making)), blocks, making)


def _shares(gathered: Gathered, site: str) -> Float[np.ndarray, "frequency part"]:
    task = gathered.questions.residues
    parts = LayerParts(gathered.means(site), task)
    power = [
        np.square(parts.harmonics([f])[: len(PARTS)]).mean(axis=1).sum(axis=1)
        for f in harmonics_of(task).numbers
    ]
    return np.array(power) / (gathered.cells.variance(site).sum() or 1)


def _pictures(gathered: Gathered, blocks: Blocks, making: Sequence[int]) -> xr.Dataset:
    """Pick the purest neuron of each of the strongest clusters, in the blocks that make the answer."""
    clusters = [(block, f, cluster) for block in making for f, cluster in blocks[block - 1].items()]
    clusters.sort(key=lambda entry: (not entry[2].is_real, -entry[2].power))
    chosen = sorted((block, f, int(cluster.neurons[0])) for block, f, cluster in clusters[:MOST_PICTURES])
    if not chosen:
        return xr.Dataset()
    pictures = np.array(
        [gathered.pictures[f"layer {block}"][..., neuron] for block, _, neuron in chosen], "f4"
    )
    return xr.Dataset(
        {
            "picture": labelled("drawn a b", pictures, "a neuron's pre-activation"),
            "drawn_neuron": labelled("drawn label", chosen, "its block, its frequency and its number"),
        },
        {"a": gathered.corner[0], "b": gathered.corner[1], "label": ["block", "frequency", "neuron"]},
    )

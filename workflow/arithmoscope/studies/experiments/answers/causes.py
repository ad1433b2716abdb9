"""Causal tests of the manifolds."""

from collections.abc import Iterator

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from arithmoscope.claims.claim import Finding, claim, control, reference
from arithmoscope.claims.criterion import above, at_least
from arithmoscope.claims.intervals import PERCENT, PERCENT_OF_FEW, POSITIVE, Range, percent_of
from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import CONTROL, PAPER, nth_colour
from arithmoscope.studies.experiments.answers.common import Panel, arm, finding
from arithmoscope.studies.manifolds.figures.panels import colour, row_or_stack
from arithmoscope.studies.manifolds.names import NAMES
from arithmoscope.studies.manifolds.selection import cluster_mean

STEERED = 90
REBUILDS = (
    "where the clusters are all of the layer, it rebuilds the activations of (a + s, b + s), whatever the "
    "network does with them. It checks the rotation, and the test is one cluster alone."
)

TITLE = "Knocking out clusters, and rotating them"
CAPTION = (
    "A cluster matters if losing it costs more than losing random neurons, and if turning it moves the "
    "answer as predicted. One-layer networks. Left: the loss without each cluster, against the 95th "
    "percentile of the loss without as many random live neurons. Middle: one cluster is rotated by δ, and "
    "the logits' wave of that frequency should turn by 2δ. Right: pairs that get the predicted answer, when "
    "all clusters are rotated together, which checks the rotation, and when one is rotated far enough that "
    "the answer should move. Dots are seeds, and bars 95% intervals."
)


def _share_above(networks: xr.Dataset, variable: str) -> xr.DataArray:
    """The percentage of each network's clusters whose `variable` is above their null's threshold."""
    return 100 * cluster_mean((networks[variable] > networks["threshold"]).where(networks["neurons"] > 0))


def _moved_as_predicted(networks: xr.Dataset, variable: str = "as_predicted") -> xr.DataArray:
    """Each network's mean of `variable`, over the rotations that should move the answer."""
    hits = networks[variable].where(networks["predicted_shift"] > 0)
    return hits.sum(["frequency", "angle"], min_count=1) / hits.count(["frequency", "angle"]).clip(min=1)


def _of_pairs(networks: xr.Dataset) -> Range:
    """The range of a percentage of all pairs."""
    return percent_of(int(networks["pairs"].values.max(initial=1)))


@claim("E5.knock_out", "losing a cluster hurts more than losing as many other neurons", evidence="causes")
def knock_out(interventions: xr.Dataset) -> Iterator[Finding]:
    for name in NAMES:
        networks = arm(interventions, name)
        of_pairs = _of_pairs(networks)
        yield finding(
            networks,
            name,
            "clusters whose loss beats its null (%)",
            _share_above(networks, "loss"),
            above(50),
            control("a random subset", _share_above(networks, "random_loss"), PERCENT_OF_FEW),
            reference("accuracy intact (%)", networks["intact_accuracy"], within=of_pairs),
            reference("without a cluster (%)", cluster_mean(networks["accuracy"]), within=of_pairs),
            reference(
                "without a random subset (%)", cluster_mean(networks["null_accuracy"]), within=of_pairs
            ),
            within=PERCENT_OF_FEW,
        )


@claim("E5.together", "rotating every cluster by 2πfs/n adds 2s to the answer", evidence="causes")
def together(interventions: xr.Dataset) -> Iterator[Finding]:
    for name in NAMES:
        networks = arm(interventions, name)
        of_pairs = _of_pairs(networks)
        steered, random = (networks["steered"].sel(rotation=kind) for kind in ("predicted", "random"))
        yield finding(
            networks,
            name,
            "pairs answered a + b + 2s (%)",
            steered,
            at_least(STEERED),
            control("random angles", random, of_pairs),
            within=of_pairs,
            cannot_fail=REBUILDS,
        )


@claim("E5.alone", "rotating one cluster moves the answer where its wave predicts", evidence="causes")
def alone(interventions: xr.Dataset) -> Iterator[Finding]:
    for name in NAMES:
        networks = arm(interventions, name)
        of_pairs = _of_pairs(networks)
        # The difference of two angles, from −π to π.
        difference = (networks["turned"] - 2 * networks["angle"] + np.pi) % (2 * np.pi) - np.pi
        error = abs(difference).mean("angle", skipna=False)
        moves = (networks["predicted_shift"] > 0).where(networks["neurons"] > 0).mean("angle", skipna=False)
        yield finding(
            networks,
            name,
            "pairs that get the predicted answer, where it is not a + b (%)",
            _moved_as_predicted(networks),
            above(50),
            control("the opposite rotation", _moved_as_predicted(networks, "when_reversed"), of_pairs),
            reference("rotations that should move it (%)", 100 * cluster_mean(moves), within=PERCENT),
            reference(
                "error in the wave's turn (degrees)", np.degrees(1) * cluster_mean(error), within=POSITIVE
            ),
            within=of_pairs,
        )


def draw(interventions: xr.Dataset, sheet: Sheet) -> None:
    losses, turns, answers = row_or_stack(sheet, (11, 3.7), (3, 3, 4.4))
    _draw_losses(sheet, losses, interventions)
    _draw_turns(sheet, turns, interventions)
    _draw_answers(sheet, answers, interventions)
    sheet.legend(*losses.get_legend_handles_labels())


def _clusters(interventions: xr.Dataset, name: str) -> xr.Dataset:
    """An arm's clusters, of all its seeds, along one dimension."""
    return arm(interventions, name).stack(cluster=("seed", "frequency")).dropna("cluster", subset=["neurons"])


def _draw_losses(sheet: Sheet, axes: Axes, interventions: xr.Dataset) -> None:
    """Draw the loss without each cluster against its null's."""
    panel = Panel(sheet, axes, "loss without the cluster")
    for name, shown in NAMES.items():
        clusters = _clusters(interventions, name)
        null, loss = clusters["threshold"].values, clusters["loss"].values
        axes.loglog(null, loss, ".", label=shown, color=colour(name), alpha=0.7)
        panel.keep(
            group=shown,
            seed=clusters["seed"],
            frequency=clusters["frequency"],
            value=loss,
            null_95th_percentile=null,
        )
    ends = [min(axes.get_xlim()[0], axes.get_ylim()[0]), max(axes.get_xlim()[1], axes.get_ylim()[1])]
    axes.plot(ends, ends, ":", color=PAPER, linewidth=0.9)
    axes.set_xlabel("loss without random neurons,\n95th percentile")
    panel.label()


def _draw_turns(sheet: Sheet, axes: Axes, interventions: xr.Dataset) -> None:
    """Draw how far the logits' wave turns as each cluster is rotated."""
    panel = Panel(sheet, axes, "turn of the logits' wave (degrees)")
    for name, shown in NAMES.items():
        clusters = _clusters(interventions, name)
        angles = np.degrees(clusters["angle"].values)
        turned = np.degrees(clusters["turned"].transpose("angle", "cluster").values)
        axes.plot(angles, turned, linewidth=0.6, color=colour(name), alpha=0.7)
        panel.keep(
            group=shown,
            seed=clusters["seed"],
            frequency=clusters["frequency"],
            rotation=angles[:, None],
            value=turned,
        )
    axes.plot([0, 180], [0, 360], ":", color=PAPER, linewidth=0.9)
    axes.set(xlabel="rotation δ (degrees)", yticks=range(0, 361, 90))
    panel.label()


def _draw_answers(sheet: Sheet, axes: Axes, interventions: xr.Dataset) -> None:
    """Draw how many answers move as predicted, when all the clusters are rotated and when one is."""
    panel = Panel(sheet, axes, "pairs answered as predicted (%)")
    arms = {shown: arm(interventions, name) for name, shown in NAMES.items()}
    of_pairs = _of_pairs(interventions)
    for offset, shade, label, kind in (
        (-0.25, nth_colour(9), "all", "predicted"),
        (0, CONTROL, "all, at random", "random"),
    ):
        steered = {shown: networks["steered"].sel(rotation=kind) for shown, networks in arms.items()}
        panel.dots(steered, shade, offset, label, of_pairs)
    moved = {shown: _moved_as_predicted(networks) for shown, networks in arms.items()}
    panel.dots(moved, nth_colour(3), 0.25, "one", of_pairs)
    panel.criterion(STEERED)
    panel.label()
    panel.legend()
    axes.set_ylim(-2, 102)

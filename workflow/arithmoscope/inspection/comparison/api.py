"""`compare`, as both Python and the command line call it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import xarray as xr

from arithmoscope.errors import UserError
from arithmoscope.inspection.comparison.decision import (
    DIFFERENT,
    FEWEST_FOR_SAME,
    SAME,
    UNKNOWN,
    decide,
    far_apart,
)
from arithmoscope.inspection.comparison.members import inspection_of, members_of
from arithmoscope.inspection.comparison.profile import MEASURES, described_layer, profile
from arithmoscope.interventions.layer_tests import SOLVES
from arithmoscope.progress_bar import progress_bar
from arithmoscope.store.labelled import labelled


@dataclass
class Group:
    """The inspections of a group's networks, and the profiles of those that have an algorithm to compare."""

    name: str
    inspections: list[dict[str, Any]]

    @cached_property
    def profiles(self) -> np.ndarray:
        return np.reshape(
            [profile(found) for found in self.inspections if _solves(found)], (-1, len(MEASURES))
        )


def compare(groups: Mapping[str, Any], **options: Any) -> xr.Dataset:
    """Set models, runs or groups of seeds side by side, and say whether they use the same algorithm.

    Args:
        groups: For each name, a network or a list of its seeds. Each is a result of `inspect`, `track` or
            `train`, or anything that `inspect` takes. A folder or a pattern stands for its files.
        options: Those of `inspect`, for the networks that are still to be inspected.
    """
    if not isinstance(groups, Mapping) or len(groups) < 2:
        raise UserError(
            'Give two or more models or groups to compare, as in compare({"a": [...], "b": [...]}).'
        )
    members = {str(name): members_of(group) for name, group in groups.items()}
    if empty := [name for name, group in members.items() if not group]:
        raise UserError(f"The group {empty[0]} has no network.")
    inspected = [Group(name, []) for name in members]
    with progress_bar(sum(map(len, members.values()))) as show:
        for group in inspected:
            for member in members[group.name]:
                show(sum(len(done.inspections) for done in inspected), group.name)
                group.inspections.append(inspection_of(member, options))
    return (
        _side_by_side(inspected)
        .merge(_answers(inspected))
        .assign_attrs(source=" and ".join(members), warnings="\n".join(_warnings(inspected)))
    )


def _side_by_side(groups: Sequence[Group]) -> xr.Dataset:
    found = [inspection for group in groups for inspection in group.inspections]
    layers = [*map(described_layer, found)]
    verified = [(layer.get("causal") or {}).get("verified") for layer in layers]
    return xr.Dataset(
        {
            "value": labelled(
                "network measure", [*map(profile, found)], "a measure that ignores the frequencies drawn"
            ),
            "task": labelled("network", [each["task"]["name"] for each in found], "the network's task"),
            "accuracy": labelled(
                "network",
                np.array([each["accuracy"] for each in found], float),
                "share of all pairs answered right",
            ),
            "solves": labelled("network", [*map(_solves, found)], "whether it has an algorithm to compare"),
            "form": labelled(
                "network", [layer.get("form") or "none" for layer in layers], "that of its first needed layer"
            ),
            "verified": labelled(
                "network", np.array(verified, float), "1 if that layer computes by its form"
            ),
        },
        {
            "group": ("network", [group.name for group in groups for _ in group.inspections]),
            "measure": [*MEASURES],
        },
    )


def _answers(groups: Sequence[Group]) -> xr.Dataset:
    pairs = [*combinations(groups, 2)]
    answers, reasons = zip(*(_answer(*pair) for pair in pairs), strict=True)
    return xr.Dataset(
        {
            "same_algorithm": labelled("pair", answers, "the same, different, or cannot tell"),
            "because": labelled("pair", reasons, "the answer in a sentence"),
        },
        {side: ("pair", [pair[at].name for pair in pairs]) for at, side in enumerate(("first", "second"))},
    )


def _answer(first: Group, second: Group) -> tuple[str, str]:
    both = f"{first.name} and {second.name}"
    unknown = f"We cannot tell whether {both} use the same algorithm"
    for group in (first, second):
        if not len(group.profiles):
            return UNKNOWN, f"{unknown}, since no network of {group.name} solves its task."
    answer, measures = decide(first.profiles, second.profiles)
    counts = len(first.profiles), len(second.profiles)
    if answer == DIFFERENT:
        gaps = "; ".join(_gap(name, first, second) for name in measures)
        return answer, f"{both} use different algorithms. They differ by more than their seeds do in {gaps}."
    if answer == SAME:
        return (
            answer,
            f"{both} use the same algorithm, as far as these measures show: each lies within its margin.",
        )
    if min(counts) < FEWEST_FOR_SAME and (apart := far_apart(first.profiles, second.profiles)):
        gaps = "; ".join(_gap(name, first, second) for name in apart)
        return (
            answer,
            f"{unknown}. They differ in {gaps}, but so few seeds may do that by chance.",
        )
    if min(counts) < FEWEST_FOR_SAME:
        return (
            answer,
            f"{unknown}. No measure clearly differs, and to show them alike takes {FEWEST_FOR_SAME} seeds "
            "of each.",
        )
    if not measures:
        return answer, f"{unknown}, since too few measures are known for both."
    titles = ", ".join(MEASURES[name].title for name in measures)
    return answer, f"{unknown}. No measure clearly differs, but these seeds leave room for a gap in {titles}."


def _gap(name: str, *groups: Group) -> str:
    title, _, spec, _ = MEASURES[name]
    means = [format(np.nanmean(group.profiles[:, [*MEASURES].index(name)]), spec) for group in groups]
    return f"{title} ({' against '.join(means)})"


def _solves(inspection: Mapping[str, Any]) -> bool:
    """Whether a network solves its task, as one without logits is taken to."""
    accuracies = inspection["accuracy"], inspection["progress"]["test_accuracy"]
    return all(accuracy is None or accuracy >= SOLVES for accuracy in accuracies)


def _warnings(groups: Sequence[Group]) -> list[str]:
    warnings = []
    for group in groups:
        if failed := len(group.inspections) - len(group.profiles):
            warnings.append(
                f"Of the {len(group.inspections)} in {group.name}, {failed} fail the task, and are left out."
            )
        if len(np.unique(np.nan_to_num(group.profiles), axis=0)) < len(group.profiles):
            raise UserError(
                f"Some networks of {group.name} are identical, and would pass for seeds that agree."
            )
    tasks = {inspection["task"]["name"] for group in groups for inspection in group.inspections}
    if len(tasks) > 1:
        warnings.append(
            f"The tasks differ ({', '.join(sorted(tasks))}), which may move the measures by itself."
        )
    return warnings

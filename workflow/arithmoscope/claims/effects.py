"""A claim's effect: the contrast between the trained networks and a control, network by network."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from arithmoscope.claims.claim import Finding
from arithmoscope.claims.criterion import above
from arithmoscope.claims.estimate import over_networks


def reported(finding: Finding) -> Finding:
    """Mark a finding as one that decides nothing, as where its threshold is ours and not the paper's."""
    return replace(finding, primary=False)


def with_effect(finding: Finding) -> Iterator[Finding]:
    """Report a finding, and let its lead over its first control take its place in the claim's reading."""
    yield reported(finding)
    control = finding.first_control
    lower_is_better = math.isinf(finding.criterion.low)
    lead = np.subtract(finding.estimate.values, control.estimate.values if finding.estimate.values else 0)
    side = "lower" if lower_is_better else "higher"
    yield replace(
        finding,
        part=".".join(filter(None, (finding.part, "effect"))),
        measure=f"{finding.measure}, by how much it is {side} than for the control ({control.name})",
        estimate=over_networks(-lead if lower_is_better else lead),
        criterion=above(0),
        paper="",
        number=None,
        controls=(),
        effect_of=finding,
    )

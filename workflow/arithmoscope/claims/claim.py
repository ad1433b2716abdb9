"""How a claim is written down."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from inspect import signature

from numpy.typing import ArrayLike

from arithmoscope.claims.criterion import Criterion
from arithmoscope.claims.estimate import Estimate, over_networks
from arithmoscope.claims.intervals import UNBOUNDED, Range


@dataclass(frozen=True)
class Control:
    """The same measure where the answer is known. Its mean is judged by the row's criterion, or by its own.

    Most controls should fail. If one holds instead, so that the criterion cannot tell the two apart, the
    claim shows little.
    """

    name: str
    estimate: Estimate
    should_hold: bool = False
    criterion: Criterion | None = None


@dataclass(frozen=True)
class Reference:
    """A number to read beside the claim's, which its criterion does not apply to.

    With `must`, it checks the instrument on a known answer, and a failure makes the claim inconclusive.
    """

    name: str
    estimate: Estimate
    must: Criterion | None = None


def control(name: str, values: ArrayLike, within: Range = UNBOUNDED, *, should_hold: bool = False) -> Control:
    """Make a control from one number per network."""
    return Control(name, over_networks(values, within), should_hold)


def reference(
    name: str, values: ArrayLike, must: Criterion | None = None, *, within: Range = UNBOUNDED
) -> Reference:
    """Make a reference from one number per network."""
    return Reference(name, over_networks(values, within), must)


@dataclass(frozen=True, kw_only=True)
class Finding:
    """One row of the scoreboard. `part` extends the claim's id, as in M2.attention_1."""

    measure: str  # what the number is, in a few words
    estimate: Estimate
    criterion: Criterion
    recipe: str
    part: str = ""
    variant: str = ""  # ends the id of a row that repeats another, on networks trained for another length
    primary: bool = True  # whether this is the paper's own measure, on which the claim's reading rests
    paper: str = ""  # the paper's own value
    controls: tuple[Control | Reference, ...] = ()
    note: str = ""
    cannot_fail: str = ""  # if given, why the criterion is met whatever the network has learned
    unsettled: str = ""  # if given, why the row is inconclusive whatever its number


class NotRun(Exception):
    """Raised by a claim that this run could not measure, with the reason as a sentence."""


Judge = Callable[..., Iterable[Finding]]


@dataclass(frozen=True)
class Claim:
    """A statement, with the function that judges it on a study's datasets."""

    id: str
    says: str
    evidence: str  # the name of the figure or table that shows it
    judge: Judge

    @property
    def reads(self) -> tuple[str, ...]:
        """The datasets that it is judged on."""
        return tuple(signature(self.judge).parameters)


def claim(id: str, says: str, *, evidence: str) -> Callable[[Judge], Claim]:
    """Declare a claim. The function's parameters name the datasets that it reads, and it yields findings."""
    return lambda judge: Claim(id, says, evidence, judge)

"""How a claim is written down."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from inspect import signature

from numpy.typing import ArrayLike

from arithmoscope.claims.criterion import Criterion, PapersNumber
from arithmoscope.claims.estimate import Estimate, over_networks
from arithmoscope.claims.intervals import UNBOUNDED, Range


@dataclass(frozen=True)
class Control:
    """The same measure where the answer is known.

    Most controls should fail. If one does as well as the trained networks instead, or meets a `criterion` of
    its own, the claim shows little. One that should hold is judged by the row's criterion.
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
    primary: bool = True  # whether it is one of the conditions on which the claim's reading rests
    condition: str = ""  # that condition in words, such as an architecture, if the claim has several
    paper: str = ""  # the paper's own value, in its words
    number: PapersNumber | None = None  # the same, to set beside ours, where that is not the criterion
    effect_of: "Finding | None" = None  # the row that this one contrasts with a control
    controls: tuple[Control | Reference, ...] = ()
    note: str = ""
    cannot_fail: str = ""  # if given, why the criterion is met whatever the network has learned
    unsettled: str = ""  # if given, why the row is inconclusive whatever its number

    @property
    def first_control(self) -> Control:
        return next(control for control in self.controls if isinstance(control, Control))

    @property
    def is_by_authors_recipe(self) -> bool:
        return all(recipe.startswith("paper") for recipe in self.recipe.split("; ") if recipe)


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

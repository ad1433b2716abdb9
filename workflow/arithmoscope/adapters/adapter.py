"""What every framework's adapter offers."""

from collections.abc import Callable
from inspect import signature
from typing import Any, NamedTuple, Protocol

import numpy as np
from jaxtyping import Float, Int

from arithmoscope.adapters.token_formats import TokenFormat
from arithmoscope.errors import UserError
from arithmoscope.recordings.program import Program, feature_axis
from arithmoscope.tasks.formulas import TWO_OPERANDS

Pairs = Int[np.ndarray, "pair 2"]
Outputs = Float[np.ndarray, "pair position classes"]

# A few pairs that every task has. The first two are equal, and their number is not that of any whole grid.
PROBE = np.array([[0, 0], [0, 0], [1, 0], [0, 1], [1, 1], [0, 1], [1, 0], [1, 1], [0, 0], [1, 0], [0, 1]])
ROW_LENGTHS, LONG_ROWS = range(2, 6), range(6, 33)  # the longer are tried only where the tokens are given


class Inputs(NamedTuple):
    """How the pairs of this order are written: in a format, or by a user's function of a and b."""

    order: int
    tokens: TokenFormat | Callable[..., Any]

    @property
    def pairs(self) -> Pairs:
        """Every pair, in the order a·n + b."""
        return np.indices((self.order, self.order)).reshape(2, -1).T

    def rows(self, pairs: Pairs) -> Int[np.ndarray, "pair position"]:
        """The pairs' tokens, or the pairs themselves if a function is to write them."""
        return (
            np.stack(self.tokens.columns(*pairs.T), axis=1) if isinstance(self.tokens, TokenFormat) else pairs
        )


class Adapter(Protocol):
    """A model that can be run, whatever its framework.

    Attributes:
        takes_tokens: Whether it takes a row of tokens, and not a and b apart or one-hot.
        vocabulary: How many tokens it knows, if that can be seen.
        longest: How many positions it has, if that can be seen.
    """

    name: str
    takes_tokens: bool
    vocabulary: int | None
    longest: int | None

    @property
    def weight_norm(self) -> float | None:
        """The Euclidean norm of all the weights, if they can be seen."""

    def outputs(self, inputs: Inputs, pairs: Pairs) -> Outputs:
        """Run the model on some pairs. It raises whatever the model does."""

    def trace(self, inputs: Inputs, position: int) -> Program:
        """Follow the model on all pairs. Its answer is at this position of its outputs."""


class DoesNotRun(UserError):
    """A model takes none of the inputs that were tried."""

    @classmethod
    def because(cls, name: str, failure: str) -> "DoesNotRun":
        return cls(
            f"{name} does not run on these pairs. {failure[:300].rstrip('.')}. Check the task, and say how a "
            "pair is written: `tokens` may be text such as 'a b =', or any function from a and b to the "
            "model's input."
        )


def by_position(values: Float[np.ndarray, "pair ..."]) -> Outputs:
    """Arrange each pair's array as rows of features."""
    if values.ndim < 2:
        raise ValueError("its output has no axis of classes")
    features_last = np.moveaxis(values, 1 + feature_axis(values.shape[1:]), -1)
    return features_last.reshape(len(values), -1, features_last.shape[-1])


def required_arguments(function: Callable[..., Any], name: str) -> int:
    """Count the arguments that a model must be given, but for a random key. Three operands are refused."""
    try:
        parameters = signature(function).parameters.values()
    except (TypeError, ValueError):  # a compiled function need not say
        return 1
    required = [
        parameter.name
        for parameter in parameters
        if parameter.default is parameter.empty and parameter.kind < parameter.VAR_POSITIONAL
    ]
    if required in (["a", "b", "c"], ["x", "y", "z"]):
        raise UserError(f"{name} takes three operands. {TWO_OPERANDS}")
    return len([argument for argument in required if argument != "key"])


def logits_of(output: Any) -> Any:
    """Pick the logits out of what a model returns. A loss, or None in its place, may come first."""
    if isinstance(output, dict) and "logits" in output:
        return output["logits"]
    if hasattr(output, "logits"):
        return output.logits
    if isinstance(output, tuple | list):
        output = next((item for item in output if getattr(item, "ndim", 0) and max(item.shape) > 1), None)
    if not hasattr(output, "shape"):
        raise ValueError(f"it returns a {type(output).__name__} with no logits")
    return output

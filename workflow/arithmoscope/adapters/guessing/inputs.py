"""Settling how a model's pairs are written, and where it answers: in the way that solves a task."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from jaxtyping import Float, Int

from arithmoscope.adapters.adapter import PROBE, Adapter, DoesNotRun, Inputs
from arithmoscope.adapters.answers import numeral_classes, task_agreement
from arithmoscope.adapters.options import ReadingOptions
from arithmoscope.adapters.token_formats import OTHERS, USUAL, TokenFormat, parse_tokens
from arithmoscope.errors import NotFinite, UserError
from arithmoscope.option_names import option
from arithmoscope.recordings.limits import limit_exceeded
from arithmoscope.tasks.task import Task

SOLVED = 0.95
CLEAR_LEAD = 0.05  # in agreement with the task, by which one reading must beat another


class Attempt(NamedTuple):
    """One way to run a model, what it then answers, and how well that agrees with a task."""

    inputs: Inputs
    position: int
    outputs: Float[np.ndarray, "a b position classes"]
    classes: Int[np.ndarray, " n"]
    score: float

    @property
    def logits(self) -> Float[np.ndarray, "a b n"]:
        return self.outputs[:, :, self.position][..., self.classes]

    @property
    def is_last(self) -> bool:
        return self.position == self.outputs.shape[2] - 1


class Trials:
    """Runs a model in the ways in which its pairs may be written, and notes why any fails."""

    def __init__(self, adapter: Adapter, options: ReadingOptions, task: Task | str | None) -> None:
        if callable(options.tokens) and not options.modulus:
            raise UserError("A function for `tokens` needs the task's order, as in task='a+b mod 59'.")
        self._adapter, self._options, self._task = adapter, options, task
        self._failures: list[str] = []
        self._has_diverged = False

    def best(self) -> list[Attempt]:
        """List the readings that do best. Those that use the whole vocabulary win a tie."""
        adapter, given = self._adapter, self._options.tokens
        attempts = self._attempts([given] if given else USUAL if adapter.takes_tokens else USUAL[:1])
        usual_score = max((attempt.score for attempt in attempts), default=0)
        if not given and adapter.takes_tokens and usual_score < SOLVED:
            attempts += [other for other in self._attempts(OTHERS) if other.score > usual_score + CLEAR_LEAD]
        if not attempts and self._has_diverged:
            raise NotFinite(
                f"The outputs of {adapter.name} hold NaN. A network that diverged cannot be measured."
            )
        if not attempts:
            too_small = f"It knows only {adapter.vocabulary} tokens"
            raise DoesNotRun.because(adapter.name, self._failures[0] if self._failures else too_small)
        highest = max(attempt.score for attempt in attempts)
        best = [attempt for attempt in attempts if attempt.score > highest - CLEAR_LEAD]
        best = [attempt for attempt in best if attempt.is_last] or best
        return [attempt for attempt in best if self.fits_exactly(attempt.inputs)] or best

    def only_best(self) -> Attempt:
        """Give the one best reading, or refuse to choose among several that answer differently."""
        first, *others = best = self.best()
        if any(not np.array_equal(other.logits, first.logits) for other in others):
            choices = " or ".join(
                f"{option('tokens', getattr(tried.inputs.tokens, 'text', None))} (modulus "
                f"{tried.inputs.order})"
                for tried in best
            )
            raise UserError(
                f"{self._adapter.name} can be read in more than one way, and its answers do not settle "
                f"which. Give {choices}."
            )
        return first

    def fits_exactly(self, inputs: Inputs) -> bool:
        return isinstance(inputs.tokens, TokenFormat) and inputs.tokens.vocabulary == self._adapter.vocabulary

    def candidates(self, texts: Iterable[Any]) -> Iterator[Inputs]:
        """Yield each of these ways of writing pairs that fits the model's tables."""
        adapter = self._adapter
        for text in texts:
            if callable(text):
                yield Inputs(self._options.modulus or 0, text)
            elif (length := len(parse_tokens(text, 2).positions)) > (adapter.longest or length):
                if self._options.tokens:
                    self._failures.append(f"It has only {adapter.longest} positions")
            elif order := self._options.modulus or self._largest_order(text):
                if why := limit_exceeded(order, []):
                    raise UserError(
                        f"{adapter.name} {why} If it has fewer elements, give the task's modulus."
                    )
                written = parse_tokens(text, order)
                if written.vocabulary <= (adapter.vocabulary or np.inf):
                    yield Inputs(order, written)

    def _attempts(self, texts: Iterable[Any]) -> list[Attempt]:
        attempts = []
        for inputs in self.candidates(texts):
            outputs = self._run(inputs, inputs.pairs)
            if outputs is not None and np.isnan(outputs).any():
                self._has_diverged = True
            elif outputs is not None:
                attempts.append(
                    self._at_best_position(inputs, outputs.reshape(inputs.order, -1, *outputs.shape[1:]))
                )
        return attempts

    def _run(self, inputs: Inputs, pairs: np.ndarray) -> np.ndarray | None:
        try:
            outputs = self._adapter.outputs(inputs, pairs)
            if outputs.shape[-1] < inputs.order:
                raise ValueError(
                    f"it has {outputs.shape[-1]} classes, and the task has {inputs.order} elements"
                )
        except UserError:
            raise
        except Exception as error:  # a model fails in its own way on tokens that it was not built for
            written = getattr(inputs.tokens, "text", "your tokens")
            self._failures.append(f"With [{written}] it fails with {type(error).__name__}: {error}")
            return None
        return outputs

    def _at_best_position(self, inputs: Inputs, outputs: np.ndarray) -> Attempt:
        count, given = outputs.shape[2], self._options.position
        shift = inputs.tokens.offset("a") if isinstance(inputs.tokens, TokenFormat) else 0

        def at(position: int) -> Attempt:
            there = outputs[:, :, position]
            classes = numeral_classes(there, shift + np.arange(inputs.order), self._options.first_class)
            return Attempt(
                inputs, position, outputs, classes, task_agreement(there[..., classes], self._task)
            )

        if given is not None and count > 1:
            if not -count <= given < count:
                raise UserError(f"{option('position', given)} is out of range: there are {count}, from 0.")
            return at(given % count)
        last = at(count - 1)
        leaders = [] if last.score >= SOLVED else [*map(at, range(count - 1))]
        highest = max(attempt.score for attempt in (last, *leaders))
        leaders = [
            tried for tried in leaders if tried.score > max(last.score + CLEAR_LEAD, highest - CLEAR_LEAD)
        ]
        if len(leaders) > 1:
            listed = " and ".join(str(attempt.position) for attempt in leaders)
            raise UserError(
                f"{self._adapter.name} gives {count} sets of logits for each pair, and those at {listed} "
                f"answer equally well. Say which to read with {option('position')}."
            )
        return leaders[0] if leaders else last

    def _largest_order(self, text: str) -> int | None:
        """Find the most elements that fit in the model's vocabulary and among its classes."""
        smallest = parse_tokens(text, 2)
        if smallest.vocabulary > (self._adapter.vocabulary or np.inf):
            return None
        outputs = self._run(Inputs(2, smallest), PROBE)
        if outputs is None:
            return None
        classes = outputs.shape[-1]
        positions = parse_tokens(text, classes).positions
        fixed = [token for operand, token in positions if not operand and str(token) in text.split()]
        for n in range(classes, 1, -1):
            written = parse_tokens(text, n)
            overlaps_numerals = any(0 <= token - written.offset("a") < n for token in fixed)
            if written.vocabulary <= (self._adapter.vocabulary or classes) and not overlaps_numerals:
                return n
        return None

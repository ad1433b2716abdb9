"""What the steps of a program do, found by trying them on random numbers and not from their names."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from arithmoscope.recordings.program import Program, Step, Value

TOLERANCE = 0.05  # relative, and wide enough for bfloat16


class Graph:
    """The steps of a program that depend on its input, and what kind each is."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.steps = [step for step in program.steps if step.outputs[0] in program.varying]
        self.maker = {value: step for step in self.steps for value in step.outputs}
        self.readers: defaultdict[Value, list[Step]] = defaultdict(list)
        for step in self.steps:
            for value in self.operands(step):
                self.readers[value].append(step)
        self._rng = np.random.default_rng(0)
        self._elementwise: dict[Value, bool] = {}

    def operands(self, step: Step) -> list[Value]:
        """List a step's inputs that depend on the model's."""
        return [value for value in dict.fromkeys(step.inputs) if value in self.program.varying]

    @cached_property
    def ancestors(self) -> dict[Value, frozenset[Value]]:
        found: defaultdict[Value, frozenset[Value]] = defaultdict(frozenset)
        for step in self.steps:
            behind = frozenset().union(*(found[value] | {value} for value in self.operands(step)))
            found.update(dict.fromkeys(step.outputs, behind))
        return found

    def is_elementwise(self, step: Step) -> bool:
        """Whether each entry of the result depends on the same entry of the operands alone."""
        if step.outputs[0] not in self._elementwise:
            self._elementwise[step.outputs[0]] = self._try_elementwise(step)
        return self._elementwise[step.outputs[0]]

    def has_matrix(self, step: Step) -> bool:
        return any(self._matrices(step))

    def mixes_by_weights(self, step: Step) -> bool:
        return self.has_matrix(step) and not self.is_elementwise(step)

    def is_sum(self, step: Step) -> bool:
        """Whether a step adds two operands of its own shape."""
        operands = self.operands(step)
        if len(operands) != 2 or not self._keeps_shape(step) or not {*operands} <= self.program.reals:
            return False
        given = {value: self._random(value) for value in operands}
        result = self.program.try_step(step, given)
        return result is not None and np.allclose(result, sum(given.values()), TOLERANCE, TOLERANCE)

    def nonlinear_values(self, source: Value, steps: Sequence[Step]) -> set[Value]:
        """Run elementwise steps that start from one value, and give those of their results that bend it."""
        shape = self.program.example(source).shape
        sizes = 10 ** self._rng.uniform(-1, 2, shape)
        ends = [(sizes * self._rng.normal(size=shape)).astype(np.float32) for _ in range(2)]
        runs = [{source: values} for values in (*ends, (ends[0] + ends[1]) / 2)]
        nonlinear = set()
        for step in steps:
            output = step.outputs[0]
            for run in runs:
                result = self.program.try_step(step, {value: run[value] for value in self.operands(step)})
                run[output] = self.program.example(output) if result is None else result
            first, second, middle = (run[output].astype(float) for run in runs)
            with np.errstate(all="ignore"):
                is_straight = abs(first + second - 2 * middle) <= TOLERANCE * (abs(first) + abs(second))
            if is_straight.mean() < 0.9 or output not in self.program.reals:
                nonlinear.add(output)
        return nonlinear

    def _try_elementwise(self, step: Step) -> bool:
        operands = self.operands(step)
        if not self._keeps_shape(step) or any(self.program.example(v).dtype.kind in "iu" for v in operands):
            return False
        # Random weights too, so that a matrix which happens to be diagonal still counts as one that mixes.
        given = {value: self._random(value) for value in (*operands, *self._matrices(step))}
        is_kept = self._rng.random(given[operands[0]].shape) < 0.5
        changed = {value: np.where(is_kept, given[value], self._random(value)) for value in operands}
        before, after = (self.program.try_step(step, inputs) for inputs in (given, given | changed))
        if before is None or after is None or before.shape != is_kept.shape:
            return False
        return np.allclose(before[is_kept], after[is_kept], rtol=1e-5, atol=0, equal_nan=True)

    def _keeps_shape(self, step: Step) -> bool:
        values = [*step.outputs, *self.operands(step)]
        if len(step.outputs) > 1 or not all(value in self.program.shapes for value in values):
            return False
        return len({self.program.example(value).shape for value in values}) == 1

    def _matrices(self, step: Step) -> Iterator[Value]:
        for value in {*step.inputs} & self.program.reals - self.program.varying:
            if sum(length > 1 for length in self.program.example(value).shape) > 1:
                yield value

    def _random(self, value: Value) -> np.ndarray:
        example = self.program.example(value)
        numbers = self._rng.standard_normal(example.shape, np.float32)
        return numbers > 0 if example.dtype == bool else numbers

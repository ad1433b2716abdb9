"""The adapter for PyTorch: a module, TransformerLens among them, or any function that calls PyTorch."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from arithmoscope.adapters.adapter import (
    LONG_ROWS,
    PROBE,
    ROW_LENGTHS,
    DoesNotRun,
    Inputs,
    Outputs,
    Pairs,
    by_position,
    logits_of,
    required_arguments,
)
from arithmoscope.adapters.live.torch_guard import Guard, evaluating
from arithmoscope.adapters.live.torch_program import TorchProgram, pair_axis, to_numpy
from arithmoscope.adapters.live.torch_tape import Tape, tensors_in
from arithmoscope.adapters.options import ReadingOptions
from arithmoscope.adapters.weights import weight_norm
from arithmoscope.errors import UserError


class Convention(NamedTuple):
    """How a model is called: with a row or with a and b `apart`, as tokens or one-hot of this width."""

    apart: bool = False
    one_hot: int = 0


class TorchAdapter:
    """A PyTorch model as an `Adapter`. It learns how the model is called from a few pairs of zeros."""

    def __init__(self, model: Callable[..., Any], name: str, options: ReadingOptions) -> None:
        while isinstance(model, nn.DataParallel | nn.parallel.DistributedDataParallel):
            model = model.module
        if isinstance(model, torch.jit.ScriptModule):
            raise UserError("TorchScript hides a model's layers. Give the module that it was made from.")
        self._model = model
        self._layers = options.layers
        self.name = name
        self.vocabulary: int | None = None
        self.longest: int | None = None
        self.weight_norm = weight_norm(model) if isinstance(model, nn.Module) else None
        self._matrix = self._first_matrix(options.tokens)
        self._convention = Convention() if callable(options.tokens) else self._find_convention(options.tokens)
        self.takes_tokens = self._convention == Convention()

    def outputs(self, inputs: Inputs, pairs: Pairs) -> Outputs:
        arguments = self._arguments(inputs, pairs)
        with evaluating(), Guard():
            logits = logits_of(self._model(*arguments))
        return by_position(to_numpy(pair_axis(logits, len(pairs)).first(logits)))

    def trace(self, inputs: Inputs, position: int) -> TorchProgram:
        pairs = inputs.pairs
        small, _ = self._tape(inputs, PROBE)
        whole, logits = self._tape(inputs, pairs)
        program = TorchProgram(whole, small, whole.number_of(logits), len(pairs), self._layers)
        others = pairs[np.linspace(1, len(pairs) - 1, len(PROBE)).astype(int)]
        arguments = self._arguments(inputs, others)
        with evaluating(), Guard():
            expected = logits_of(self._model(*self._arguments(inputs, others)))
        program.check_replay([*tensors_in(arguments)], expected)
        return program

    def _tape(self, inputs: Inputs, pairs: Pairs) -> tuple[Tape, Tensor]:
        with evaluating():
            arguments = self._arguments(inputs, pairs)
            with Tape(arguments) as tape:
                output = self._model(*arguments)
        return tape, logits_of(output)

    def _arguments(self, inputs: Inputs, pairs: Pairs) -> Sequence[Any]:
        rows = torch.tensor(inputs.rows(pairs), device=self._matrix.device)
        if callable(inputs.tokens):
            arguments = inputs.tokens(*rows.T)
            return arguments if isinstance(arguments, tuple) else [arguments]
        return self._as_called(rows, self._convention)

    def _as_called(self, rows: Tensor, convention: Convention) -> Sequence[Tensor]:
        if convention.one_hot:
            with Guard():
                rows = nn.functional.one_hot(rows, convention.one_hot).to(self._matrix.dtype)
        return [part.clone() for part in rows.unbind(1)] if convention.apart else [rows.flatten(1)]

    def _first_matrix(self, tokens: Any) -> Tensor:
        """Find a matrix of the model's, which shows its device, and the width of any one-hot input."""
        if isinstance(self._model, nn.Module):
            tensors = [*self._model.parameters(), *self._model.buffers(), torch.zeros(0, 0)]
            return next(tensor for tensor in tensors if tensor.ndim == 2 and tensor.is_floating_point())
        zeros = torch.zeros(len(PROBE), 2, dtype=torch.long)
        apart = callable(tokens) or required_arguments(self._model, self.name) == 2
        guard, _ = self._try(
            lambda: tokens(*zeros.T) if callable(tokens) else (*zeros.T,) if apart else zeros
        )
        return torch.zeros(0, 0) if guard.matrix is None else guard.matrix

    def _find_convention(self, tokens: str | None) -> Convention:
        failures = []
        for convention, length in self._conventions(tokens):
            if length > (self.longest or length):
                continue
            zeros = torch.zeros(len(PROBE), length, dtype=torch.long, device=self._matrix.device)
            guard, failure = self._try(lambda: (*self._as_called(zeros, convention),))  # noqa: B023
            self._note_tables(guard, length)
            if failure is None:
                self.vocabulary = convention.one_hot or self.vocabulary
                return convention
            failures.append(failure)
        raise DoesNotRun.because(self.name, f"It fails with {failures[0]}")

    def _conventions(self, tokens: str | None) -> Iterator[tuple[Convention, int]]:
        """Yield each way to call the model, with the length of a row. The likeliest is first."""
        required = required_arguments(getattr(self._model, "forward", self._model), self.name)
        for apart in (True, False) if required == 2 else (False, True):
            for length in [2] if apart else (*ROW_LENGTHS, *(LONG_ROWS if tokens else ())):
                yield Convention(apart), length
            for width in self._matrix.shape[::-1]:
                if width > 3:
                    yield Convention(apart, width if apart else width // 2), 2

    def _try(self, make_arguments: Callable[[], Any]) -> tuple[Guard, str | None]:
        """Call the model, and give what it looked up and how it failed, if it did."""
        guard = Guard()
        try:
            arguments = make_arguments()
            with evaluating(), guard:
                output = self._model(*arguments if isinstance(arguments, tuple) else [arguments])
            pair_axis(logits_of(output), len(PROBE))
        except Exception as error:  # a model fails in its own way on an input that it was not built for
            return guard, f"{type(error).__name__}: {error}"
        return guard, None

    def _note_tables(self, guard: Guard, length: int) -> None:
        """Read the sizes of the tables. The tokens were all 0, so indices that count up are not theirs."""
        for indices, rows in guard.lookups:
            used = indices.unique().tolist()
            counts_up = len(used) > 1 and used == [*range(used[0], used[-1] + 1)]
            if not counts_up and indices.numel() >= len(PROBE):
                self.vocabulary = max(self.vocabulary or 0, rows - used[-1])
            elif counts_up and len(used) == length:
                self.longest = min(self.longest or rows, rows - used[0])

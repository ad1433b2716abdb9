"""Running a user's PyTorch model without harm to it, or to their session."""

import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from inspect import isfunction
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.modules.module import register_module_forward_pre_hook
from torch.overrides import TorchFunctionMode


class Lookup(NamedTuple):
    """Indices into a table of so many rows."""

    indices: Tensor
    rows: int


class Guard(TorchFunctionMode):
    """A context that refuses an index out of range before it is looked up, which would end a CUDA context.

    It notes every lookup, and the first matrix of weights that the model uses.
    """

    def __init__(self) -> None:
        super().__init__()
        self.lookups: list[Lookup] = []
        self.matrix: Tensor | None = None

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        arguments = [*args, *kwargs.values()]
        if self.matrix is None:
            self.matrix = next(filter(_is_matrix, arguments), None)
        for lookup in _lookups(func, arguments):
            if lookup.indices.numel() and lookup.rows > 0:
                self.lookups.append(lookup)
                if (highest := int(lookup.indices.max())) >= lookup.rows:
                    raise IndexError(f"it would look up entry {highest} of {lookup.rows}")
        return self.call(func, args, kwargs)

    def call(self, func: Callable[..., Any], args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        return func(*args, **kwargs)


@contextmanager
def evaluating() -> Iterator[None]:
    """Run every module that is called without dropout, gradients or compilation, and then restore all."""
    modes: dict[nn.Module, bool] = {}
    thread = threading.get_ident()

    def to_evaluation(module: nn.Module, _: Any) -> None:
        if module not in modes and threading.get_ident() == thread:
            for part in module.modules():
                modes.setdefault(part, part.training)
                part.training = False

    with ExitStack() as stack:
        stack.enter_context(torch.random.fork_rng(devices=[]))
        stack.enter_context(torch.inference_mode(False))
        stack.enter_context(torch.no_grad())
        if "torch._dynamo" in sys.modules:  # without which nothing is compiled, and which is slow to import
            stack.enter_context(torch.compiler.set_stance("force_eager"))
        stack.enter_context(register_module_forward_pre_hook(to_evaluation))
        try:
            yield
        finally:
            for module, mode in modes.items():
                module.training = mode


def _is_matrix(item: Any) -> bool:
    return isinstance(item, Tensor) and item.is_floating_point() and item.ndim == 2


def _is_index(item: Any) -> bool:
    return isinstance(item, Tensor) and item.dtype in (torch.int64, torch.int32)


def _lookups(func: Callable[..., Any], arguments: Sequence[Any]) -> Iterator[Lookup]:
    """List the lookups that a call would make. `embedding` goes by its arguments, as libraries wrap it."""
    name = getattr(func, "__name__", "").strip("_")
    is_functional = isfunction(func) and not hasattr(Tensor, func.__name__) and len(arguments) > 1
    if is_functional and _is_index(arguments[0]) and _is_matrix(arguments[1]):
        yield Lookup(arguments[0], len(arguments[1]))
    elif name == "embedding" and _is_index(arguments[1]):
        yield Lookup(arguments[1], len(arguments[0]))
    elif name == "one_hot" and len(arguments) > 1:
        yield Lookup(arguments[0], arguments[1])
    elif name in ("index_select", "gather", "scatter", "scatter_add", "index_add") and len(arguments) > 2:
        table, axis, indices = arguments[:3]
        if isinstance(axis, int) and _is_index(indices):
            yield Lookup(indices, table.shape[axis])
    elif name in ("getitem", "setitem"):
        table, index = arguments[:2]
        items = [item for item in (index if isinstance(index, tuple) else [index]) if item is not None]
        axis = 0
        for at, item in enumerate(items):
            if item is Ellipsis:
                axis = table.ndim - (len(items) - at)
            elif _is_index(item) and axis < table.ndim:
                yield Lookup(item, table.shape[axis])
            axis += item.ndim if isinstance(item, Tensor) and item.dtype == torch.bool else 1

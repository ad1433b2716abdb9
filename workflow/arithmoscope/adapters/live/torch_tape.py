"""Writing down the PyTorch functions that a forward pass calls, as steps that change nothing in place."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from torch import Tensor, nn
from torch.nn.modules.module import register_module_forward_hook, register_module_forward_pre_hook

from arithmoscope.adapters.live.torch_guard import Guard
from arithmoscope.recordings.program import Step, Value

IN_PLACE = {f"__i{name}__" for name in ("add", "sub", "mul", "truediv", "pow", "and", "or", "mod")} | {
    "__setitem__"
}


class Tape(Guard):
    """A context that records every call whose arguments depend on the model's input.

    Attributes:
        values: Each tensor as it was when it got its number.
        module_outputs: The first output of each module that was called, with the module's name, in order.
    """

    def __init__(self, inputs: Sequence[Any]) -> None:
        super().__init__()
        self.steps: list[Step] = []
        self.values: list[Tensor] = []
        self.module_outputs: list[tuple[str, Value]] = []
        self._tensors: dict[int, Tensor] = {}  # holding them keeps their ids from being used again
        self._numbers: dict[int, Value] = {}
        self._by_memory: defaultdict[int, list[Tensor]] = defaultdict(list)
        self._names: dict[nn.Module, str] = {}
        self._inside: list[str] = []
        self._thread = threading.get_ident()
        self._hooks = ExitStack()
        self.inputs = tuple(map(self.number_of, tensors_in(inputs)))
        self.varying = {*self.inputs}

    def __enter__(self) -> "Tape":
        self._hooks.enter_context(register_module_forward_pre_hook(self._enter_module))
        self._hooks.enter_context(register_module_forward_hook(self._leave_module))
        return super().__enter__()

    def __exit__(self, *error: Any) -> None:
        super().__exit__(*error)
        self._hooks.close()

    def number_of(self, tensor: Tensor) -> Value:
        if id(tensor) not in self._numbers:
            self._tensors[id(tensor)] = tensor
            self._by_memory[_memory(tensor)].append(tensor)
            return self._renumber(tensor)
        return self._numbers[id(tensor)]

    def call(self, func: Callable[..., Any], args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        tensors = [*tensors_in((args, kwargs))]
        name = getattr(func, "__name__", "")
        target = _changed_in_place(name, args, kwargs)
        is_varying = any(self._numbers.get(id(tensor)) in self.varying for tensor in tensors)
        if not is_varying and (target is None or _memory(target) not in self._by_memory):
            return self._note_views(func(*args, **kwargs), tensors)
        inputs = tuple(map(self.number_of, tensors))
        call = _Call(func, _with_tensors((args, kwargs), iter([_Slot] * len(tensors)), Tensor))
        where = name.strip("_") + (f" in {self._inside[-1]}" if self._inside and self._inside[-1] else "")
        if target is not None:
            at = next(at for at, tensor in enumerate(tensors) if tensor is target)
            views = self._by_memory[_memory(target)]
            for view in views:
                self.values[self._numbers[id(view)]] = view.clone()
            result = func(*args, **kwargs)
            changed = self._add(partial(call.on_a_copy, at), inputs, [target], where)
            for view in views:
                if view is not target:
                    follow = partial(_through_memory, _Layout.of(view), _Layout.of(target))
                    self._add(follow, (self._numbers[id(view)], *changed), [view], where)
            return result
        result = func(*args, **kwargs)
        outputs = [*tensors_in(result)]
        if not all(id(tensor) in self._numbers for tensor in outputs):  # as `to` may return its argument
            self._add(call, inputs, outputs, where)
        return result

    def _note_views(self, result: Any, arguments: Sequence[Tensor]) -> Any:
        """Number any view of a constant, since what is later written into that shows in the view too."""
        memories = {*map(_memory, arguments)}
        for tensor in tensors_in(result):
            if _memory(tensor) in memories:
                self.number_of(tensor)
        return result

    def _add(
        self, function: Callable[..., Any], inputs: tuple[Value, ...], results: Sequence[Tensor], where: str
    ) -> tuple[Value, ...]:
        outputs = tuple(
            self._renumber(tensor) if id(tensor) in self._numbers else self.number_of(tensor)
            for tensor in results
        )
        if self.varying.intersection(inputs):
            self.varying.update(outputs)
            self.steps.append(Step(function, inputs, outputs, where))
        return outputs

    def _renumber(self, tensor: Tensor) -> Value:
        self._numbers[id(tensor)] = len(self.values)
        self.values.append(tensor)
        return len(self.values) - 1

    def _enter_module(self, module: nn.Module, _: Any) -> None:
        if threading.get_ident() == self._thread:
            if module not in self._names:
                self._names = {part: name for name, part in module.named_modules()} | self._names
            wrappers = ("_orig_mod", "_original_component")
            self._inside.append(".".join(p for p in self._names[module].split(".") if p not in wrappers))

    def _leave_module(self, module: nn.Module, _: Any, output: Any) -> None:
        if threading.get_ident() == self._thread:
            name = self._inside.pop()
            first = self._numbers.get(id(next(tensors_in(output), None)))
            if first is not None and name:
                self.module_outputs.append((name, first))


def tensors_in(nested: Any) -> Iterator[Tensor]:
    if isinstance(nested, Tensor):
        yield nested
    elif isinstance(nested, tuple | list | dict):
        for item in nested.values() if isinstance(nested, dict) else nested:
            yield from tensors_in(item)


class _Slot:
    """Stands for a tensor among the arguments of a call."""


@dataclass(frozen=True)
class _Call:
    """A call that can be made again with other tensors."""

    function: Callable[..., Any]
    arguments: Any

    def __call__(self, *tensors: Tensor) -> list[Tensor]:
        args, kwargs = _with_tensors(self.arguments, iter(tensors), _Slot)
        return [*tensors_in(self.function(*args, **kwargs))]

    def on_a_copy(self, at: int, *tensors: Tensor) -> list[Tensor]:
        """Make a call that changes one of its tensors, and give that one's changed copy."""
        copy = tensors[at].clone()
        self(*tensors[:at], copy, *tensors[at + 1 :])
        return [copy]


def _with_tensors(nested: Any, replacements: Iterator[Any], kind: type) -> Any:
    """Copy nested arguments, with the next replacement wherever there is one of this kind."""
    if nested is kind or isinstance(nested, kind):
        return next(replacements)
    if isinstance(nested, dict):
        return {key: _with_tensors(item, replacements, kind) for key, item in nested.items()}
    if isinstance(nested, tuple | list):
        items = [_with_tensors(item, replacements, kind) for item in nested]
        return items if isinstance(nested, list) else tuple(items)
    return nested


def _changed_in_place(name: str, args: Sequence[Any], kwargs: dict[str, Any]) -> Tensor | None:
    if isinstance(kwargs.get("out"), Tensor):
        return kwargs["out"]
    by_name = name in IN_PLACE or (
        name.endswith("_") and not name.endswith("__") and name != "requires_grad_"
    )
    return args[0] if (by_name or kwargs.get("inplace")) and args and isinstance(args[0], Tensor) else None


def _memory(tensor: Tensor) -> int:
    return id(tensor) if tensor.is_sparse else tensor.untyped_storage().data_ptr()


class _Layout(NamedTuple):
    """Where a tensor lies in its memory, which has room for `length` entries."""

    geometry: tuple[Any, Any, int]
    length: int

    @classmethod
    def of(cls, tensor: Tensor) -> "_Layout":
        length = tensor.untyped_storage().nbytes() // tensor.element_size()
        return cls((tensor.shape, tensor.stride(), tensor.storage_offset()), length)


def _through_memory(view: _Layout, changed: _Layout, before: Tensor, change: Tensor) -> list[Tensor]:
    """Give what a tensor holds after another, which shares its memory, was changed in place."""
    memory = before.new_zeros(view.length)
    memory.as_strided(*view.geometry).copy_(before)
    memory.as_strided(*changed.geometry).copy_(change)
    return [memory.as_strided(*view.geometry)]

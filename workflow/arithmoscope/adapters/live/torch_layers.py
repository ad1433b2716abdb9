"""Finding a PyTorch model's hidden layers and embeddings, by watching the functions that it calls.

A layer is an elementwise, nonlinear function of one tensor, however many calls that is written with.
Functions that norms, gates and caps use too count only if their result goes into a matrix product.
"""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

ACTIVATIONS = {
    *("relu", "relu6", "gelu", "silu", "elu", "selu"),
    *("celu", "leaky_relu", "prelu", "mish", "softplus", "hardtanh", "hardswish"),
}
BENDS = ACTIVATIONS | {
    *("tanh", "sigmoid", "erf", "exp", "square", "pow", "abs"),
    *("sin", "cos", "clamp", "clamp_min", "clip", "maximum"),
}
LINEAR = {
    *("add", "radd", "iadd", "sub", "rsub", "mul", "rmul", "imul"),
    *("div", "truediv", "neg", "dropout", "clone", "to", "float", "type_as"),
}
VIEWS = {
    *("getitem", "view", "reshape", "flatten", "squeeze"),
    *("unsqueeze", "transpose", "permute", "contiguous"),
}
PRODUCTS = {"linear", "matmul", "mm", "bmm", "addmm", "einsum"}
LOOKUPS = {"embedding", "getitem", "index_select"}


@dataclass(eq=False)
class Layer:
    """A hidden layer. It is not `certain` while its nonlinearity may be part of a norm, a gate or a cap."""

    origin: str
    pre: Tensor
    post: Tensor
    certain: bool = True


class Traced(NamedTuple):
    """A tensor that is an elementwise function of `source`.

    Holding both keeps their ids from being used again.
    """

    tensor: Tensor
    source: Tensor
    layer: Layer | None


class Watcher(TorchFunctionMode):
    """A context that collects the layers and the embeddings of a forward pass.

    `chosen` names modules whose outputs are to be the layers instead.
    """

    def __init__(self, model: nn.Module, chosen: Sequence[str], pairs: int) -> None:
        super().__init__()
        self._model = model
        self._chosen = chosen
        self._pairs = pairs
        self._hooks = ExitStack()
        self._layers_by_kind: dict[str, list[Layer]] = {"chosen": [], "hooked": [], "watched": []}
        self._traced: dict[int, Traced] = {}
        self._lookups: list[tuple[Tensor, bool]] = []
        self._inside: list[str] = []

    def __enter__(self) -> "Watcher":
        for name, module in self._model.named_modules():
            if not isinstance(module, torch.jit.ScriptModule):
                self._hooks.enter_context(
                    module.register_forward_pre_hook(lambda *_, name=name: self._inside.append(name))
                )
                self._hooks.enter_context(module.register_forward_hook(lambda *call: self._leave(call[2])))
        return super().__enter__()

    def __exit__(self, *error: Any) -> None:
        super().__exit__(*error)
        self._hooks.close()

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        name = getattr(func, "__name__", "").strip("_")
        tensors = [arg for arg in args if isinstance(arg, Tensor) and arg.numel() > 1]
        operands = tensors[:1] if name == "prelu" else tensors
        inputs = [self._traced.get(id(tensor), Traced(tensor, tensor, None)) for tensor in operands]
        layer = next((traced.layer for traced in inputs if traced.layer), None)
        elementwise = (
            name in BENDS | LINEAR
            and len({id(traced.source) for traced in inputs}) == 1
            and self._is_layer(tensors[0])
        )
        if name in PRODUCTS and layer:
            layer.certain = True
        if elementwise and not layer and (name in BENDS or (name == "mul" and len(inputs) == 2)):
            layer = self._layer_of(inputs[0], name)
        result = func(*args, **(kwargs or {}))
        if elementwise or (name in VIEWS and layer):
            self._traced[id(result)] = Traced(result, inputs[0].source if elementwise else result, layer)
            if layer and elementwise and result.shape == layer.pre.shape:
                layer.post = result
                if name in ACTIVATIONS:
                    layer.certain = True
        elif any(result is tensor for tensor in tensors):  # changed in place, by something else
            self._traced.pop(id(result), None)
        if (
            name in LOOKUPS
            and self._is_layer(result, anywhere=True)
            and (index := self._index(args)) is not None
        ):
            result = result.detach().requires_grad_()
            self._lookups.append((result, result.shape[:-1] != index.shape))
            return result.clone()  # the model may add to it in place
        return result

    def layers(self) -> list[Layer]:
        """The chosen layers; or else TransformerLens's hooked ones; or else those that were seen.

        Uncertain ones count only if none is certain.
        """
        layers = next(filter(None, self._layers_by_kind.values()), [])
        return [layer for layer in layers if layer.certain] or layers

    def embedding_rows(self) -> list[tuple[Tensor, Callable[[Tensor], Tensor]]]:
        """Each lookup, with a function for each position that picks it out of the lookup or its gradient."""

        def arranged(values: Tensor, width_first: bool) -> Tensor:
            return by_pair(values.movedim(0, -1) if width_first else values, self._pairs)

        return [
            (lookup, lambda values, first=first, at=at: arranged(values, first)[:, at])  # type: ignore[misc]
            for lookup, first in self._lookups
            for at in range(arranged(lookup, first).shape[1])
        ]

    def _layer_of(self, given: Traced, name: str) -> Layer:
        """The layer that the nonlinear function `name` belongs to, which is new unless it continues one.

        An activation's own input is its layer. Any other function may be a part of one, as in GELU's formula.
        """
        is_activation = name in ACTIVATIONS
        earlier = (
            traced.layer for traced in self._traced.values() if traced.source is given.source and traced.layer
        )
        if not is_activation and (layer := next(earlier, None)):
            return layer
        inside = f" in {self._inside[-1]}" if self._inside and self._inside[-1] else ""
        pre = given.tensor if is_activation else given.source
        pre = pre.detach().clone()  # the model may overwrite it in place
        function = name if is_activation else "the nonlinearity"
        layer = Layer(f"before {function}{inside}", pre, pre, certain=is_activation)
        self._layers_by_kind["watched"].append(layer)
        return layer

    def _leave(self, output: Any) -> None:
        name = self._inside.pop()
        if not self._is_layer(output):
            return
        if name in self._chosen or name.endswith("mlp.hook_pre"):
            kind, origin = ("chosen", f"the output of {name}") if name in self._chosen else ("hooked", name)
            pre = output.detach().clone()
            self._layers_by_kind[kind].append(Layer(origin, pre, torch.where(pre > 0, pre, 0)))
        elif name.endswith("mlp.hook_post") and self._layers_by_kind["hooked"]:
            self._layers_by_kind["hooked"][-1].post = output

    def _is_layer(self, values: Any, anywhere: bool = False) -> bool:
        if not (isinstance(values, Tensor) and values.is_floating_point() and values.ndim in (2, 3)):
            return False
        flattened = values.ndim == 2 and len(values) % self._pairs == 0
        return flattened or self._pairs in (values.shape if anywhere else values.shape[:-1])

    def _index(self, args: Sequence[Any]) -> Tensor | None:
        """The tokens among a lookup's arguments, if it looks up a matrix."""
        items = [item for arg in args for item in (arg if isinstance(arg, tuple) else [arg])]
        tensors = [item for item in items if isinstance(item, Tensor)]
        tables = [tensor for tensor in tensors if tensor.is_floating_point()]
        tokens = [
            tensor for tensor in tensors if not tensor.is_floating_point() and self._pairs in tensor.shape
        ]
        if len(tokens) == 1 and all(table.ndim == 2 for table in tables):
            return tokens[0]
        return None


def by_pair(values: Tensor, pairs: int) -> Tensor:
    """Arrange values as `[pair, position, feature]`, whether they are batch first or sequence first."""
    if values.ndim == 3 and values.shape[0] != pairs:
        values = values.transpose(0, 1)
    return values.reshape(pairs, -1, values.shape[-1])

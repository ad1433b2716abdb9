"""A causal language model, with the sites at which its blocks can be read and edited."""

import copy
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from inspect import signature
from typing import Any

import numpy as np
import torch
from jaxtyping import Int
from torch import Tensor, nn

from arithmoscope.adapters.adapter import PROBE
from arithmoscope.adapters.guessing.graph import Graph
from arithmoscope.adapters.guessing.layers import find_layers
from arithmoscope.adapters.language.loading import Loaded
from arithmoscope.adapters.live.torch_guard import evaluating
from arithmoscope.adapters.live.torch_program import TorchProgram
from arithmoscope.adapters.live.torch_tape import Tape, tensors_in
from arithmoscope.errors import UserError

Visitor = Callable[[str, Tensor], None]  # of a site's name and its values `[row, position, feature]`

INITIAL_DEVIATION = 0.02


class LanguageModel:
    """`stream 0` is the first block's input, `stream k` block k's output, and `layer k` its neurons."""

    def __init__(self, loaded: Loaded) -> None:
        self.name, self.network, self.tokenizer = loaded
        self.config = self.network.config.get_text_config()
        self._call: Callable[..., Any] = self.network
        self._arguments = signature(self.network.forward).parameters
        depth = self.config.num_hidden_layers
        lists = (
            (name, part) for name, part in self.network.named_modules() if isinstance(part, nn.ModuleList)
        )
        found = next(((name, part) for name, part in lists if len(part) == depth), None)
        if found is None:
            raise UserError(
                f"{self.name} has no list of {depth} blocks, so it cannot be read block by block."
            )
        self._blocks_name, self._blocks = found
        self._neurons = self._find_neurons()

    @property
    def depth(self) -> int:
        return len(self._blocks)

    @property
    def has_neurons(self) -> bool:
        return bool(self._neurons)

    def forward(
        self, tokens: Int[np.ndarray, "row position"], cache: Any = None, logits: int = 1
    ) -> tuple[Tensor, Any]:
        """Continue from some keys and values, and give the last positions' logits and the longer cache."""
        given = {"input_ids": torch.tensor(tokens, device=self.network.device), "use_cache": True}
        given |= {"logits_to_keep": logits} if "logits_to_keep" in self._arguments else {}
        given |= {} if cache is None else {"cache": cache}
        with evaluating():
            output = self._call(**given)
        return output.logits[:, -logits:], output.get("cache") if "cache" in self._arguments else None

    @contextmanager
    def visited(self, visit: Visitor) -> Iterator[None]:
        """Show every site to a visitor as it is computed.

        What the visitor writes there, the model goes on with.
        """

        rows_and_positions: list[int] = []  # which some models flatten for their MLPs

        def before(_: nn.Module, args: Any, kwargs: Any) -> None:
            stream = next(tensors_in((args, kwargs)))
            rows_and_positions[:] = stream.shape[:2]
            visit("stream 0", stream)

        def after(site: str, _: nn.Module, __: Any, output: Any) -> None:
            visit(site, next(tensors_in(output)).view(*rows_and_positions, -1))

        with ExitStack() as hooks:
            hooks.enter_context(self._blocks[0].register_forward_pre_hook(before, with_kwargs=True))
            for kind, modules in (("layer", self._neurons), ("stream", self._blocks)):
                for number, module in enumerate(modules, start=1):
                    hooks.enter_context(module.register_forward_hook(partial(after, f"{kind} {number}")))
            yield

    def untrained(self) -> "LanguageModel":
        """Give the same model with fresh weights. Its blocks share theirs, so that it takes little memory."""
        generator = torch.Generator().manual_seed(0)
        drawn: dict[Any, Tensor] = {}
        weights = {}
        for name, weight in self.network.named_parameters(remove_duplicate=False):
            in_block = name.startswith(f"{self._blocks_name}.")
            role = name.removeprefix(f"{self._blocks_name}.").partition(".")[2] if in_block else ""
            if (role, weight.shape) not in drawn:
                fresh = torch.full(weight.shape, float(not name.endswith("bias")))
                if weight.ndim > 1:
                    fresh.normal_(0, INITIAL_DEVIATION, generator=generator)
                drawn[role, weight.shape] = fresh.to(weight)
            weights[name] = drawn[role, weight.shape]
        twin = copy.copy(self)
        twin._call = lambda **given: torch.func.functional_call(
            self.network, weights, (), given, tie_weights=False
        )
        return twin

    def _find_neurons(self) -> list[nn.Module]:
        """Find the module that feeds the first block's nonlinearity, and its like in every block.

        There is none where one matrix serves a gate and its input, or where experts take turns.
        """
        tapes = []
        for rows in (4, len(PROBE)):
            tokens = torch.zeros(rows, 3, dtype=torch.long, device=self.network.device)
            with evaluating(), Tape([tokens]) as tape:
                self.network(input_ids=tokens, use_cache=False)
            tapes.append(tape)
        first_block = f"{self._blocks_name}.0"
        outputs = dict(tapes[0].module_outputs)
        program = TorchProgram(tapes[0], tapes[1], outputs[first_block], 4, ())
        layers = find_layers(Graph(program), positions=3, classes=program.width(program.output))
        names = [name for name, value in outputs.items() if layers and value == layers[-1].pre]
        inside = names[0].removeprefix(f"{first_block}.") if names else None
        modules = [dict(block.named_modules()).get(inside) for block in self._blocks]
        return [] if None in modules else modules

"""Recording a language model's sums, against batches of whole prompts through `transformers` with hooks."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np
import torch

from arithmoscope.adapters.language.language_model import LanguageModel
from arithmoscope.adapters.language.loading import load_language_model
from arithmoscope.adapters.language.numerals import Written, write_questions
from arithmoscope.adapters.language.recording import answer
from arithmoscope.tasks.questions import ask
from benchmarks.harness import Row, side_by_side

NAME, RANGE, BATCH = "HuggingFaceTB/SmolLM2-135M", "10-29", 50

Sites = dict[str, np.ndarray]


def whole_prompts(network: Any, written: Written) -> Sites:
    """Run each prompt with its answer, and keep every block's gate and output where the last digit is due."""
    kept: dict[str, list[np.ndarray]] = {}

    def keep(site: str, _: Any, __: Any, output: torch.Tensor) -> None:
        kept.setdefault(site, []).append(output[:, -2].numpy().copy())

    with ExitStack() as hooks, torch.no_grad():
        for number, block in enumerate(network.model.layers, start=1):
            hooks.enter_context(block.mlp.gate_proj.register_forward_hook(partial(keep, f"layer {number}")))
            hooks.enter_context(block.register_forward_hook(partial(keep, f"stream {number}")))
        for tokens in torch.tensor(written.sequences).split(BATCH):
            network(tokens, use_cache=False, logits_to_keep=3)
    return {site: np.concatenate(parts) for site, parts in kept.items()}


def shared_prefixes(model: LanguageModel, written: Written) -> Sites:
    batches = [*answer(model, written)]
    order = np.concatenate([batch.prompts for batch in batches]).argsort()
    return {
        site: np.concatenate([batch.sites[site] for batch in batches])[order] for site in batches[0].sites
    }


def rows() -> Iterator[Row]:
    torch.set_num_threads(1)
    model = LanguageModel(load_language_model(NAME))
    model.network.cpu()
    written = write_questions(model, ask("a+b", None, RANGE))
    theirs: Sites = {}
    ours: Sites = {}
    turns = side_by_side(
        lambda: theirs.update(whole_prompts(model.network, written)),
        lambda: ours.update(shared_prefixes(model, written)),
        repeats=2,
    )
    for site, values in theirs.items():
        np.testing.assert_allclose(ours[site], values, atol=1e-4 * abs(values).max())
    yield Row(f"recording {len(written.sequences)} sums in SmolLM2-135M", turns, target=4)

"""Running many prompts, with the keys and values of each prefix that they share computed once."""

import copy
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby, takewhile
from typing import Any, NamedTuple

import numpy as np
import torch
from jaxtyping import Int

from arithmoscope.adapters.language.language_model import LanguageModel

BATCH_BYTES = 300 * 2**20  # of keys, values and logits
CALL = 40  # tokens, which take as long as it does to read all the weights once more


class Batch(NamedTuple):
    """Some prompts of one length: the tokens that are still to run, and the cache of those before."""

    prompts: Int[np.ndarray, " row"]
    rest: Int[np.ndarray, "row position"]
    cache: Any


def batches(
    model: LanguageModel,
    sequences: Sequence[Sequence[int]],
    left: Sequence[int],
    kinds: Sequence[Hashable] | None = None,
) -> Iterator[Batch]:
    """Yield all sequences, each with at least so many of its last tokens `left` to run.

    The sequences of a batch are of one length, with as many left, and of one of `kinds`.
    """
    shared = min(shared_length(sequences), *(len(s) - n for s, n in zip(sequences, left, strict=True)))
    can_share = _can_share(model, max(sequences, key=len))
    start = model.forward(np.array([sequences[0][:shared]]))[1] if can_share and shared > 0 else None

    def shape(index: int) -> tuple[int, int, Any]:
        return len(sequences[index]), left[index], kinds[index] if kinds else 0

    in_order = sorted(range(len(sequences)), key=lambda index: (shape(index), [*sequences[index]]))
    for (length, kept, _), group in groupby(in_order, key=shape):
        indices = np.array([*group])
        for prompts in np.array_split(indices, -(-len(indices) // _batch_size(model, length, kept))):
            tokens = np.array([sequences[index] for index in prompts])
            if can_share:
                yield Batch(
                    prompts, *_advance(model, tokens, copy.deepcopy(start), shared if start else 0, kept)
                )
            else:
                yield Batch(prompts, tokens, None)


def shared_length(sequences: Sequence[Sequence[int]]) -> int:
    """Count the tokens with which all sequences begin."""
    return len([*takewhile(lambda tokens: len({*tokens}) == 1, zip(*sequences, strict=False))])


def _advance(
    model: LanguageModel, tokens: np.ndarray, cache: Any, done: int, left: int
) -> tuple[np.ndarray, Any]:
    """Run each distinct prefix once. Give the tokens that remain, and a cache with each prompt's row."""
    row_of = np.zeros(len(tokens), int)
    for end in _stops(tokens, done, left):
        _, firsts, rows = np.unique(tokens[:, :end], axis=0, return_index=True, return_inverse=True)
        cache = model.forward(tokens[firsts, done:end], _with_rows(cache, row_of[firsts]))[1]
        row_of, done = rows.ravel(), end
    return tokens[:, done:], _with_rows(cache, row_of)


def _stops(tokens: np.ndarray, done: int, left: int) -> list[int]:
    """Choose the positions at which prompts branch, for the fewest tokens and calls in all.

    A single token that is left is run many times, under edits, so nothing else is left with it.
    """
    length = tokens.shape[1]
    best: dict[int, tuple[int, list[int]]] = {done: (0, [])}
    for end in range(done + 1, length - left + 1):
        rows = len(np.unique(tokens[:, :end], axis=0))
        best[end] = min(
            (cost + CALL + rows * (end - start), [*stops, end]) for start, (cost, stops) in best.items()
        )
    if left == 1:
        return best[length - 1][1]
    return min((cost + len(tokens) * (length - start), stops) for start, (cost, stops) in best.items())[1]


def _with_rows(cache: Any, rows: np.ndarray) -> Any:
    if cache is not None:
        cache.reorder_cache(torch.tensor(rows))
    return cache


def _batch_size(model: LanguageModel, length: int, left: int) -> int:
    config = model.config
    heads = getattr(config, "num_attention_heads", 1)
    width = config.hidden_size * (getattr(config, "num_key_value_heads", None) or heads) / heads
    numbers = 2 * length * width * model.depth + left * config.vocab_size
    return int(np.clip(BATCH_BYTES / (4 * numbers), 1, 512))


def _can_share(model: LanguageModel, sequence: Sequence[int]) -> bool:
    """Whether the model, continued from its cache, gives what it does on a whole prompt. Not all kinds do."""
    tokens, middle = np.array([sequence]), len(sequence) // 2
    whole, cache = model.forward(tokens)
    if not (middle and hasattr(cache, "reorder_cache")):
        return False
    cache = _with_rows(model.forward(tokens[:, :middle])[1], np.zeros(2, int))
    continued = model.forward(tokens[[0, 0], middle:], cache)[0]
    return bool((continued - whole).norm() <= 0.05 * whole.norm())

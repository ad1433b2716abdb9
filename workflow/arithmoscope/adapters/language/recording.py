"""Reading a language model's sites on many prompts, a batch at a time."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float, Int
from torch import Tensor

from arithmoscope.adapters.language.language_model import LanguageModel
from arithmoscope.adapters.language.numerals import Written
from arithmoscope.adapters.language.shared_prefixes import Batch, batches
from arithmoscope.adapters.live.torch_program import to_numpy
from arithmoscope.recordings.limits import check_values

Sites = dict[str, Float[np.ndarray, "row feature"]]


class Answered(NamedTuple):
    """A batch of prompts, their sites where the deciding token is predicted, and who answered rightly."""

    prompts: Int[np.ndarray, " row"]
    sites: Sites
    is_right: Bool[np.ndarray, " row"]


def answer(model: LanguageModel, written: Written) -> Iterator[Answered]:
    """Run every prompt with its answer.

    That is right if each token is the likeliest, and no digit follows.
    """
    left = (written.answer_lengths + 1).tolist()
    for batch in batches(model, written.sequences, left, written.deciding.tolist()):
        kept = left[batch.prompts[0]]
        sites, logits = _read(model, batch, written.deciding[batch.prompts[0]] - kept, kept)
        likeliest = to_numpy(logits.argmax(dim=-1))
        goes_on = [model.tokenizer.decode(token)[:1].isdigit() for token in likeliest[:, -1].tolist()]
        is_given = (likeliest[:, :-1] == batch.rest[:, 1 - kept :]).all(axis=1)
        yield Answered(batch.prompts, sites, is_given & ~np.array(goes_on))


def last_streams(
    model: LanguageModel, sequences: Sequence[Sequence[int]]
) -> Float[np.ndarray, "site row feature"]:
    """Give the stream at each sequence's last token, before the first block and after each."""
    rows: dict[int, np.ndarray] = {}
    for batch in batches(model, sequences, [1] * len(sequences)):
        sites, _ = _read(model, batch, -1, 1, wanted=lambda site: site.startswith("stream"))
        rows |= zip(batch.prompts.tolist(), np.stack([*sites.values()], axis=1), strict=True)
    return np.stack([rows[index] for index in range(len(sequences))], axis=1)


def _read(
    model: LanguageModel, batch: Batch, position: int, logits: int, wanted: Callable[[str], bool] = bool
) -> tuple[Sites, Tensor]:
    sites: Sites = {}

    def keep(site: str, values: Tensor) -> None:
        if wanted(site):
            sites[site] = to_numpy(values[:, position])
            check_values(f"The {site} of {model.name}", sites[site])

    with model.visited(keep):
        return sites, model.forward(batch.rest, batch.cache, logits)[0]

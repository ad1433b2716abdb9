"""A language model as a `Model` of the remainders' task, with one prompt for each pair."""

import copy
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from jaxtyping import Int
from torch import Tensor

from arithmoscope.adapters.language.language_model import LanguageModel
from arithmoscope.adapters.language.numerals import Written
from arithmoscope.adapters.language.shared_prefixes import batches
from arithmoscope.adapters.live.torch_program import to_numpy
from arithmoscope.recordings.model import LOGITS, Model
from arithmoscope.recordings.program import Place, Rows, Runner
from arithmoscope.tasks.questions import Questions


def grid_model(
    model: LanguageModel,
    questions: Questions,
    written: Written,
    prompts: Int[np.ndarray, " pair"],
    widths: Mapping[str, int],
) -> Model:
    """Make a Model of some prompts, whose logits are those of the deciding tokens of each remainder."""
    task = questions.residues
    tokens: list[set[int]] = [set() for _ in range(task.order)]
    for prompt, remainder in enumerate(task.table.ravel()[questions.cells]):
        tokens[remainder].add(written.deciding_token(prompt))
    sequences = [written.up_to_deciding(prompt) for prompt in prompts]
    runner = LastToken(model, sequences, [*map(sorted, tokens)], {**widths, LOGITS: task.order})
    places = {site: Place(value) for value, site in enumerate(runner.sites)}
    return Model(task, runner, places, np.arange(task.order), model.name)


class LastToken(Runner):
    """Runs only the last token of each prompt, on the keys and values that the others left."""

    def __init__(
        self,
        model: LanguageModel,
        sequences: Sequence[list[int]],
        classes: Sequence[list[int]],
        widths: Mapping[str, int],
    ) -> None:
        self._model, self._classes, self._count = model, classes, len(sequences)
        self._batches = [*batches(model, sequences, [1] * len(sequences))]
        self._intact: dict[str, np.ndarray] = {}
        self.sites = [*widths]
        self.shapes = {value: (width,) for value, width in enumerate(widths.values())}

    def evaluate(self, places: Sequence[Place], patches: Mapping[Place, Rows]) -> list[Rows]:
        wanted = [self.sites[place.value] for place in places]
        if patches:
            found = self._run(wanted, {self.sites[place.value]: rows for place, rows in patches.items()})
        else:
            found = self._intact = self._intact or self._run(self.sites, {})
        return [found[site] for site in wanted]

    def _run(self, wanted: Sequence[str], patches: Mapping[str, Rows]) -> dict[str, np.ndarray]:
        found = {site: np.zeros((self._count, *self.shapes[self.sites.index(site)]), "f4") for site in wanted}
        for prompts, rest, cache in self._batches:

            def visit(site: str, values: Tensor, prompts: np.ndarray = prompts) -> None:
                if site in patches:
                    values[:, -1] = torch.tensor(patches[site][prompts]).to(values)
                if site in found:
                    found[site][prompts] = to_numpy(values[:, -1])

            with self._model.visited(visit):
                logits = self._model.forward(rest, copy.deepcopy(cache))[0][:, -1].float()
            if LOGITS in found:
                by_class = [logits[:, tokens].logsumexp(dim=1) for tokens in self._classes]
                found[LOGITS][prompts] = to_numpy(torch.stack(by_class, dim=1))
        return found

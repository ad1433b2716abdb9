"""A state dict, with all that its file says of it, as a Model."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from arithmoscope.adapters.guessing.architecture import choose_architecture
from arithmoscope.adapters.guessing.reading import read_model
from arithmoscope.adapters.options import ReadingOptions
from arithmoscope.adapters.saved import roles
from arithmoscope.adapters.saved.files import NamedArrays, named_arrays
from arithmoscope.adapters.saved.lens_config import Config, find_config, given_config
from arithmoscope.adapters.saved.lens_weights import read_weights
from arithmoscope.adapters.saved.splits import TEST, TRAIN, saved_split
from arithmoscope.adapters.saved.state_dicts import find_state_dict, saved_step, transformer_tensors
from arithmoscope.errors import NotFinite, UserError
from arithmoscope.modular.models.file_kinds import zhong_config_path
from arithmoscope.recordings.choices import Choice
from arithmoscope.recordings.model import Model
from arithmoscope.tasks.task import Task

LIVE = """    model = YourModel(...)
    model.load_state_dict(torch.load(path))
    arithmoscope.inspect(model, task="a+b mod 113")"""


class CannotRun(UserError):
    """Weights are of an architecture that only their own code can run. `why` says so without the remedy."""

    def __init__(self, why: str) -> None:
        super().__init__(f"{why} Give the model live instead:\n{LIVE}")
        self.why = why


class SavedWeights(NamedTuple):
    """A transformer's tensors, with the config and the other arrays of their file."""

    name: str
    tensors: Mapping[str, Any]
    beside: NamedArrays
    config: Config
    step: int | None = None
    choices: tuple[Choice, ...] = ()
    hint: str = ""  # for a model that gets the task wrong


def saved_weights(
    name: str, content: Any, options: ReadingOptions, path: Path | None = None
) -> SavedWeights | None:
    """Find the weights in a file's content, if it is weights. Those in an unknown naming are refused."""
    located = find_state_dict(content, options.weights)
    if not located:
        return None
    hint = ""
    if path and path.name.startswith("model_") and path.suffix == ".pt":
        hint = (
            f"If it is one of Zhong et al.'s checkpoints, it needs {zhong_config_path(path).name} beside it."
        )
    found = transformer_tensors(located.weights, options.weights)
    if not found:
        shown = roles.list_names([*map(str, located.weights)][:3])
        raise CannotRun(
            f"{name} holds weights ({shown}) in neither Nanda's nor TransformerLens's naming, so their "
            f"architecture is unknown. {hint}".strip()
        )
    tensors = {
        key: named_arrays(tensor, key)[key].values if hasattr(tensor, "detach") else tensor
        for key, tensor in found.weights.items()
    }
    config = find_config(content, path) if options.config is None else Config()
    choices = (*located.choices, *found.choices)
    return SavedWeights(name, tensors, split_arrays(content), config, saved_step(content), choices, hint)


def split_arrays(content: Any) -> NamedArrays:
    """Give only those arrays of a run file that may hold its split."""
    parts = {str(key): item for key, item in content.items()} if isinstance(content, Mapping) else {}
    return named_arrays({key: parts[key] for key in roles.named(parts, (*TRAIN, *TEST))}, "train")


def read_saved_weights(saved: SavedWeights, options: ReadingOptions, task: Task | str | None) -> Model:
    options.refuse(saved.name, "saved weights", "layout", "logits", "layers")
    if callable(options.tokens):
        raise UserError("For saved weights, `tokens` must be text, such as 'a b ='.")
    try:
        weights = read_weights(saved.name, saved.tensors)
    except NotFinite:
        raise
    except UserError as error:
        raise CannotRun(str(error)) from None
    config = saved.config if options.config is None else given_config(options.config)
    adapter, architecture, warnings = choose_architecture(saved.name, weights, config, options, task)
    model = read_model(adapter, options, task)
    split, notes = saved_split(saved.beside, model.task.order)
    logits = model.run().logits
    if saved.hint and logits is not None and model.task.accuracy(logits) < 1:
        warnings.append(saved.hint)
    return replace(
        model,
        task=model.task.split_as(split) if split else model.task,
        step=saved.step,
        choices=(*saved.choices, architecture, *model.choices, *map(Choice, notes)),
        warnings=(*model.warnings, *warnings),
    )

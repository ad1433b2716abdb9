"""Opening a language model by its name, its folder or the object. No code of a repository's is ever run."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from arithmoscope.errors import UserError
from arithmoscope.option_names import option

WORKING_BYTES = 2 * 2**30  # that are needed beside the weights
SAFELY = {"trust_remote_code": False}


class Loaded(NamedTuple):
    name: str
    network: Any
    tokenizer: Any


def load_language_model(model: Any, tokenizer: Any = None) -> Loaded:
    """Load a model onto a GPU if there is one. An object stays where it is."""
    if not (find_spec("torch") and find_spec("transformers")):
        raise UserError(
            "Language models need PyTorch and transformers: pip install 'arithmoscope[language]'."
        )
    if isinstance(model, tuple) and len(model) == 2:
        model, tokenizer = model
    if not isinstance(model, str | os.PathLike):
        if not (
            hasattr(model, "config")
            and hasattr(model, "get_output_embeddings")
            and model.get_output_embeddings()
        ):
            raise UserError(
                f"{type(model).__name__} is no causal language model of transformers, with its head."
            )
        if not (tokenizer or model.name_or_path):
            raise UserError(f"The model does not say where its tokenizer is. Give {option('tokenizer')}.")
        name = Path(model.name_or_path).name or type(model).__name__
        return Loaded(name, model, _tokenizer(tokenizer or model.name_or_path))
    place = _locate(model)
    config = _config(place)
    device, kind = _device_and_type(place, config)
    opened = _tokenizer(tokenizer or place)
    return Loaded(Path(model).resolve().name, _weights(place, config, kind).to(device), opened)


def _locate(model: str | os.PathLike[str]) -> str:
    """Give a folder, or a name that the hub has. It is asked once, since a download retries for long."""
    from huggingface_hub import errors, get_hf_file_metadata, hf_hub_url, try_to_load_from_cache

    name, folder = os.fspath(model), Path(model).expanduser()
    if (folder / "config.json").is_file():
        return str(folder)
    if folder.exists():
        raise UserError(f"{name} is no folder with a config.json. Give what `save_pretrained` wrote.")
    try:
        get_hf_file_metadata(hf_hub_url(name, "config.json"))
    except errors.GatedRepoError:
        raise UserError(
            f"{name} is gated. Accept its terms on Hugging Face, and then run `hf auth login`."
        ) from None
    except (errors.HfHubHTTPError, errors.HFValidationError):
        raise UserError(
            f"There is no folder {name}, nor a model of that name on Hugging Face that you may read."
        ) from None
    except Exception:  # a connection fails in the ways of whichever client the hub's library uses
        if isinstance(cached := try_to_load_from_cache(name, "config.json"), str):
            return str(Path(cached).parent)
        raise UserError(
            f"{name} is not in the cache, and Hugging Face could not be reached. Check the network, or give "
            "a folder."
        ) from None
    return name


def _config(place: str) -> Any:
    from transformers import MODEL_FOR_CAUSAL_LM_MAPPING, MODEL_FOR_MASKED_LM_MAPPING, AutoConfig

    try:
        config = AutoConfig.from_pretrained(place, **SAFELY)
    except (ValueError, OSError):
        raise UserError(
            f"{place} has a config that transformers cannot read by itself. A repository's own code is "
            "never run: load the model yourself, and give the object."
        ) from None
    is_encoder = type(config) in MODEL_FOR_MASKED_LM_MAPPING and not getattr(config, "is_decoder", False)
    if type(config) not in MODEL_FOR_CAUSAL_LM_MAPPING or is_encoder:
        raise UserError(
            f"{place} is a model of the type {config.model_type}, which is no causal language model."
        )
    return config


def _device_and_type(place: str, config: Any) -> tuple[str, Any]:
    """Choose where the weights go, or refuse them before they are fetched.

    Half precision is for a full GPU.
    """
    import psutil
    import torch
    from transformers import AutoModelForCausalLM

    with torch.device("meta"):
        weights = AutoModelForCausalLM.from_config(config, **SAFELY).num_parameters()
    free = psutil.virtual_memory().available
    places = [("cpu", torch.float32, free)]
    if torch.cuda.is_available():
        on_card = min(torch.cuda.mem_get_info()[0], free + WORKING_BYTES)
        places = [("cuda", torch.float32, on_card), ("cuda", torch.bfloat16, on_card), *places]
    elif torch.backends.mps.is_available():
        places.insert(0, ("mps", torch.float32, free / 2))
    for device, kind, room in places:
        if weights * kind.itemsize + min(WORKING_BYTES, 4 * weights) <= room:
            return device, kind
    needed = (4 * weights + WORKING_BYTES) / 1e9
    raise UserError(
        f"{place} is too large for this machine: its {weights / 1e9:.1f} billion weights need {needed:.0f} "
        f"GB of memory, and {free / 1e9:.0f} GB are free."
    )


def _weights(place: str, config: Any, kind: Any) -> Any:
    from transformers import AutoModelForCausalLM

    try:
        network, report = AutoModelForCausalLM.from_pretrained(
            place, config=config, dtype=kind, output_loading_info=True, **SAFELY
        )
    except Exception as error:  # each format has its own ways of failing on a missing or damaged file
        raise UserError(f"The weights of {place} cannot be read: {_first_line(error)}") from None
    if missing := sorted(report["missing_keys"]):
        raise UserError(
            f"{place} lacks {len(missing)} of its weights, such as {missing[0]}, which would be left random."
        )
    return network


def _tokenizer(tokenizer: Any) -> Any:
    from transformers import AutoTokenizer

    if not isinstance(tokenizer, str | os.PathLike):
        return tokenizer
    try:
        return AutoTokenizer.from_pretrained(tokenizer, **SAFELY)
    except Exception as error:
        raise UserError(f"The tokenizer of {tokenizer} cannot be read: {_first_line(error)}") from None


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:200]

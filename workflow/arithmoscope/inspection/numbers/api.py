"""`numbers`, as both Python and the command line call it."""

import builtins
from typing import TYPE_CHECKING, Any

from arithmoscope.adapters.language.loading import load_language_model
from arithmoscope.tasks.questions import ask

if TYPE_CHECKING:
    import xarray as xr


def numbers(
    model: Any,
    tokenizer: Any = None,
    *,
    task: str = "a+b",
    prompt: str | None = None,
    range: str | tuple[int, int] | builtins.range | None = None,
) -> "xr.Dataset":
    """Measure how a pretrained language model holds numbers, and how it adds them (docs/numbers.md).

    Args:
        model: A causal model of Hugging Face's: its name, its folder, or the object.
        tokenizer: Its tokenizer, by name or as the object, if that is not where the model came from.
        task: `a+b`, `a-b`, `weekdays` or `months`.
        prompt: A template with `{a}` and `{b}`, which ends where the answer begins. The default has two
            worked examples.
        range: The lowest and the highest operand, as in `10-49`, which is the default for numbers.
    """
    questions = ask(task, prompt, range)
    loaded = load_language_model(model, tokenizer)
    # Imported only now, so that a refusal does not wait for xarray and Ripser to load.
    from arithmoscope.inspection.numbers.measure import measure_language_model

    return measure_language_model(loaded, questions)

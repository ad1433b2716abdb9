"""The options that say how a source is read."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from arithmoscope.errors import UserError
from arithmoscope.option_names import option
from arithmoscope.schema import Section, setting
from arithmoscope.validation import did_you_mean


@dataclass(frozen=True)
class ReadingOptions(Section):
    """How saved activations or weights are to be read, where their shapes and names do not say.

    From Python, `tokens` may also be a function, `logits` an array, and `config` a mapping.
    """

    modulus: int | None = setting(None, "The task's number of elements.", ge=2, le=257)
    layout: str | None = setting(None, "The pre-activations' axes in order, such as pair,position,neuron.")
    position: int | None = setting(
        None, "The token position to read. Empty means the one where the model answers."
    )
    layers: tuple[str, ...] = setting((), "The arrays that hold pre-activations, first layer first.")
    logits: str | None = setting(None, "The array that holds the logits, or another file that does.")
    first_class: int | None = setting(
        None, "The class of element 0, if special tokens come before the numerals.", ge=0, le=10**6
    )
    tokens: str | None = setting(None, "For saved weights: how a pair is written, such as `a b =`.")
    activation: str | None = setting(
        None, "The nonlinearity. Empty means that of the weights' config, or for arrays a ReLU."
    )
    weights: str | None = setting(None, "The state dict to run, in a file that has several.")
    config: str | None = setting(None, "For saved weights: a JSON file of their TransformerLens config.")

    def refuse(self, source: str, kind: str, *useless: str) -> None:
        """Refuse options that do nothing for this kind of source, since they show a misunderstanding."""
        values = vars(self) | {"layers": self.layers or None}
        if self.position == -1:  # which is where a model is read anyway
            values["position"] = None
        for name in useless:
            if values[name] is not None:
                raise UserError(f"{source} is read as {kind}, and {option(name)} does not apply to that.")


def reading_options(given: Mapping[str, Any]) -> ReadingOptions:
    """Check the options of a call from Python."""
    known = [field.name for field in fields(ReadingOptions)]
    for name in given:
        if name not in known:
            raise UserError(f"There is no option {name}; {did_you_mean(name, [*known, 'task', 'train'])}")
    if given.get("modulus") is not None and given["modulus"] < 2:
        raise UserError("modulus must be at least 2.")
    layers = given.get("layers") or ()
    return ReadingOptions(**{**given, "layers": (layers,) if isinstance(layers, str) else tuple(layers)})

"""The options that tell an adapter how to read a model."""

from dataclasses import dataclass

from arithmoscope.schema import Section, setting


@dataclass(frozen=True)
class ReadingOptions(Section):
    """How saved activations or weights are to be read, where their shapes and names do not say."""

    modulus: int | None = setting(None, "The n of (a + b) mod n.", ge=2, le=257)
    layout: str | None = setting(None, "The pre-activations' axes in order, such as pair,position,neuron.")
    position: int | None = setting(
        None, "The token position to read. Empty means the last, or the one before the answer."
    )
    layers: tuple[str, ...] = setting((), "The arrays that hold pre-activations, first layer first.")
    logits: str | None = setting(None, "The array that holds the logits, or another file that does.")
    first_class: int | None = setting(
        None, "The class of element 0, if special tokens come before the numerals.", ge=0, le=10**6
    )
    tokens: str | None = setting(None, "For saved weights: how a pair is written, such as `a b =`.")
    activation: str | None = setting(None, "For saved weights: their nonlinearity. Empty means ReLU.")

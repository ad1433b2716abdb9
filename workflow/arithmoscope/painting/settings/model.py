"""The painter's architecture, and the variants of Table 1."""

from dataclasses import dataclass
from typing import Literal

from arithmoscope.errors import UserError
from arithmoscope.schema import Section, setting

LARGEST = {"encoder_channels": 256, "decoder_channels": 128, "embedding": 1024, "trunk_width": 4096}


@dataclass(frozen=True)
class PainterSettings(Section):
    variant: Literal["v1", "v2", "v3"] = setting(
        "v3",
        "v3 paints. v2 has only the modular heads. v1 is told the operator, and has a 91-way softmax.",
    )
    depth: Literal[1, 2] = setting(2, "Layers in the trunk.")
    trunk: Literal["yat", "relu", "squared"] = setting(
        "yat", "The trunk's units: Eq. 1, max(x·W + b, 0), or Eq. 1 without its denominator."
    )
    operand_digits: Literal[1, 2] = setting(1, "Digits that each operand is written with.")
    modulus: int | None = setting(None, "If given, the task is (a + b) mod this.", ge=2, le=10)
    pixel_loss: Literal["bce", "mse"] = setting(
        "bce", "v3's loss on the image: cross-entropy with the tens slot counted twice, or squared error."
    )
    slot_heads: bool = setting(True, "Whether v3 has the sign, tens and units heads, and their loss.")
    encoder_channels: int = setting(
        32, "Channels of the first two convolutions; the others have twice.", ge=1
    )
    embedding: int = setting(64, "Width of a symbol's embedding.", ge=1)
    operator_embedding: int = setting(32, "Width of v1's table of operators.", ge=1, le=4096)
    trunk_width: int = setting(256, "Units in each Yat layer.", ge=1)
    decoder_channels: int = setting(16, "Channels of the decoder; its last stage has half.", ge=2)

    def __post_init__(self) -> None:
        is_long = self.operand_digits > 1
        is_modular = self.modulus is not None
        if (is_long and is_modular) or ((is_long or is_modular) and self.variant != "v3"):
            raise UserError("operand_digits and modulus are for the v3 variant, and only one at a time.")

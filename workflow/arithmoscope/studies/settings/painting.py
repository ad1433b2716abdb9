"""Which painters are trained, and how they are measured."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from arithmoscope.painting.settings.analysis import AnalysisSettings
from arithmoscope.painting.settings.data import DataSettings
from arithmoscope.painting.settings.model import PainterSettings
from arithmoscope.painting.settings.training import Recipe
from arithmoscope.schema import Section, excerpt, setting

if TYPE_CHECKING:
    Sizes = PainterSettings
else:
    VARIED = ("variant", "depth", "trunk", "operand_digits", "modulus", "pixel_loss", "slot_heads")
    Sizes = excerpt(
        PainterSettings, "Sizes", [name for name in vars(PainterSettings()) if name not in VARIED]
    )


@dataclass(frozen=True)
class Seeds(Section):
    joint: int = setting(10, "Painters trained jointly.", ge=0)
    phased: int = setting(10, "Painters trained in three phases.", ge=0)
    ablations: int = setting(10, "Of each row of Table 1.", ge=0)
    single_factor: int = setting(10, "Of each ablation that changes one thing in v3.", ge=0)


@dataclass(frozen=True)
class PaintingSettings(Section):
    recipe: Literal["paper", "pooled", "best"] = setting("paper", "The values that `training` starts from.")
    seeds: Seeds = setting(Seeds(), "How many painters to train.")
    data: DataSettings = setting(DataSettings(), "The images.")
    model: Sizes = setting(Sizes(), "The sizes that all painters share.")
    joint_depth: int = setting(2, "Yat layers of the joint painter and of the ablations.", ge=1, le=2)
    phased_depth: int = setting(1, "Yat layers of the phased painter.", ge=1, le=2)
    training: Recipe = setting(Recipe(), "The schedules.")
    ablation_steps: int | None = setting(
        None, "Steps for every ablation alike. Empty means as many as the joint painter's.", ge=1, le=10**7
    )
    exclude: tuple[str, ...] = setting((), "Painters to leave out, such as phased/seed_7.")
    analysis: AnalysisSettings = setting(AnalysisSettings(), "The instruments.")

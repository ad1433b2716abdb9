"""What the experiments vary, and their own instruments. All else comes from the two studies' settings."""

from dataclasses import dataclass
from typing import Literal

from arithmoscope.errors import UserError
from arithmoscope.modular.settings.model import Initialisation
from arithmoscope.schema import Section, setting
from arithmoscope.studies.settings.painting import Seeds


@dataclass(frozen=True)
class CircuitSettings(Section):
    share: float = setting(
        30 / 256,
        "Share of the units that each operator is given, by activation. The paper's × has 30.",
        gt=0,
        le=0.25,
    )
    samples: int = setting(3000, "Test triples that each knock-out is scored on.", ge=100, le=10**6)
    null_samples: int = setting(
        600, "At most this many of them score the null and the tagged units.", ge=100, le=10**9
    )
    subsets: int = setting(39, "Random subsets in each null.", ge=19, le=100_000)


@dataclass(frozen=True)
class RecallSettings(Section):
    unseen: float = setting(0.2, "Share of each operator's pairs {a, b} that is held out.", ge=0.05, le=0.5)
    samples: int = setting(
        2000, "Test triples of seen expressions, and again of unseen ones.", ge=100, le=10**6
    )


@dataclass(frozen=True)
class CauseSettings(Section):
    subsets: int = setting(99, "Random subsets of live neurons in each cluster's null.", ge=19, le=100_000)
    angles: int = setting(12, "Rotations of each cluster alone, and shifts of all together.", ge=2, le=3600)


@dataclass(frozen=True)
class TrackingSettings(Section):
    landmarks: int = setting(100, "Landmarks for a cluster's homology.", ge=4, le=500)


@dataclass(frozen=True)
class AnalysisSettings(Section):
    circuit: CircuitSettings = setting(CircuitSettings(), "Knock-outs, in `trunks` and `contrast`.")
    recall: RecallSettings = setting(RecallSettings(), "Unseen expressions, in `recall`.")
    cause: CauseSettings = setting(CauseSettings(), "Knock-outs and rotations, in `causes`.")
    tracking: TrackingSettings = setting(TrackingSettings(), "Shapes of many checkpoints or networks.")


@dataclass(frozen=True)
class ClockSettings(Section):
    seeds: int = setting(10, "Small networks in each cell.", ge=1, le=2000)
    rates: tuple[float, ...] = setting((0.5,), "Attention rates between 0 and 1, which it always has.")
    widths: tuple[int, ...] = setting((24, 128), "Embedding widths to try at rate 1, besides 48.")
    steps: int = setting(4800, "Their length of training.", ge=1, le=10**7)
    initialisations: tuple[Initialisation, ...] = setting(
        ("lecun", "zhong", "pytorch_linear"), "`clock_by_start`: the initial weights that it compares."
    )
    zhong_seeds: int = setting(6, "Networks by Zhong et al.'s own recipe, at rate 1.", ge=0, le=2000)
    zhong_steps: int = setting(4000, "Their length of training. Zhong et al.'s is 20,000.", ge=1, le=10**7)

    def __post_init__(self) -> None:
        if not all(0 < rate < 1 for rate in self.rates):
            raise UserError("rates must lie between 0 and 1, which the sweep always has.")
        if not all(0 < width <= 4096 and width % 4 == 0 for width in self.widths):
            raise UserError("widths must be multiples of the four heads, from 4 to 4,096.")


@dataclass(frozen=True)
class BeyondAdditionSettings(Section):
    seeds: int = setting(6, "Networks of each architecture on each task.", ge=1, le=2000)
    tasks: tuple[Literal["addition", "multiplication", "subtraction", "dihedral"], ...] = setting(
        ("addition", "multiplication", "subtraction", "dihedral"), "Which of the four to train on."
    )
    steps: int = setting(3000, "The length of training.", ge=1, le=10**7)

    def __post_init__(self) -> None:
        if not self.tasks or len({*self.tasks}) < len(self.tasks):
            raise UserError("tasks must name at least one task, and none twice.")


@dataclass(frozen=True)
class WarningSettings(Section):
    seeds: int = setting(6, "Runs of each model that grok. Each has two twins.", ge=1, le=2000)
    steps: int = setting(2000, "The length of training.", ge=1, le=10**7)


@dataclass(frozen=True)
class ExperimentSettings(Section):
    seeds: int = setting(3, "Networks in each arm of an experiment that has no section here.", ge=1, le=200)
    paper_recipe_seeds: int = setting(1, "Phased painters that `paper_recipe` trains.", ge=1, le=200)
    paper_recipe_steps: int | None = setting(
        None,
        "Cuts each of their phases to this many steps, to try the target. Empty leaves them whole.",
        ge=1,
        le=10**7,
    )
    pooled_recipe_seeds: Seeds = setting(Seeds(3, 3, 3, 3), "Painters that `pooled_recipe` trains.")
    pooled_recipe_steps: int | None = setting(
        None, "Cuts each of their stages to this many steps. Empty leaves them whole.", ge=1, le=10**7
    )
    contrast: float = setting(1.0, "`contrast`: the weight of the contrastive block in phase 1.", gt=0)
    two_digit_effort: int = setting(
        3, "`recall`: phase 2's steps on two-digit operands, as a multiple of the usual.", ge=1, le=1000
    )
    strong_decay: float = setting(0.1, "`modular_painter`: phase 2's weight decay in the decayed arm.", gt=0)
    attention_rates: tuple[float, ...] = setting(
        (0.25, 0.5, 0.75), "`pizza_to_clock`: the sweep's rates between 0 and 1."
    )
    composite_modulus: int = setting(60, "`pizza_to_clock`: a modulus that is not prime.", ge=4, le=257)
    max_epochs: int = setting(400, "`pizza_to_clock`: the cap on training.", ge=1, le=10**8)
    check_every: int = setting(10, "`pizza_to_clock`: epochs between the sweep's checks.", ge=1, le=10**9)
    true_clock: ClockSettings = setting(ClockSettings(), "The sweeps of `true_clock` and `clock_by_start`.")
    beyond_addition: BeyondAdditionSettings = setting(
        BeyondAdditionSettings(), "The sweep of `beyond_addition`."
    )
    early_warning: WarningSettings = setting(WarningSettings(), "The runs of `early_warning`.")
    exclude: tuple[str, ...] = setting((), "Networks to leave out, such as trunk_relu/seed_2.")
    analysis: AnalysisSettings = setting(AnalysisSettings(), "The experiments' own instruments.")

    def __post_init__(self) -> None:
        if not all(0 < rate < 1 for rate in self.attention_rates):
            raise UserError("attention_rates must lie between 0 and 1, which the sweep always has.")
        if all(self.composite_modulus % factor for factor in range(2, self.composite_modulus)):
            raise UserError(f"composite_modulus must have a factor, and {self.composite_modulus} has none.")

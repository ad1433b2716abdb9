"""Which modular networks are trained, and how they are measured."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from arithmoscope.modular.settings.analysis import AnalysisSettings
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.modular.settings.training import Schedule, TrainingSettings
from arithmoscope.schema import Section, excerpt, setting
from arithmoscope.studies.settings.user_models import OutsideModel, OwnArchitecture

if TYPE_CHECKING:
    Sizes = ModelSettings
    BatchesAndChecks = TrainingSettings
else:
    Sizes = excerpt(
        ModelSettings,
        "Sizes",
        ("modulus", "embedding_width", "hidden_width", "heads", "initialisation", "later_layers_scale"),
    )
    BatchesAndChecks = excerpt(
        TrainingSettings,
        "BatchesAndChecks",
        (
            "batch_size",
            "train_fraction",
            "early_stop",
            "check_every",
            "stop_accuracy",
            "stop_purity",
            "stop_checks",
        ),
    )

# What the authors' plotting script names for both attention models, in place of Appendix A's two.
SHARED_OPTIMISER: dict[str, Any] = {"learning_rate": 1e-4, "l2_penalty": 5e-5}


@dataclass(frozen=True)
class Training(BatchesAndChecks):
    max_epochs: int | None = setting(  # type: ignore[assignment]
        None, "The cap for every architecture. Empty means each one's own.", ge=1, le=10**8
    )
    schedule: Schedule | None = setting(  # type: ignore[assignment]
        None, "The schedule for every architecture. Empty means each one's own."
    )


@dataclass(frozen=True)
class Optimiser(Section):
    learning_rate: float = setting(5e-4, "Adam's learning rate, at the peak of its schedule.", gt=0)
    l2_penalty: float = setting(1e-4, "The λ of the λ‖w‖² that is added to the loss.", ge=0)
    schedule: Schedule = setting("constant", "How the learning rate changes. See training.md.")
    max_epochs: int = setting(3500, "Training ends here, whatever the stopping rule says.", ge=1, le=10**8)


@dataclass(frozen=True)
class Attention(Optimiser):
    attention_rate: float = setting(1.0, "0 sums the values, and 1 weighs them by softmax.", ge=0, le=1)


@dataclass(frozen=True)
class Architectures(Section):
    """The optimisers of Appendix A.1, with the schedules and lengths of the authors' code."""

    mlp_add: Optimiser = setting(Optimiser(), "MLP-Add.")
    mlp_concat: Optimiser = setting(Optimiser(), "MLP-Concat.")
    attention_0: Attention = setting(Attention(2.5e-4, 1e-6, "triangle", 6000, 0.0), "Attention 0.0.")
    attention_1: Attention = setting(Attention(7.5e-4, 2.5e-5, "triangle", 5000, 1.0), "Attention 1.0.")


@dataclass(frozen=True)
class Seeds(Section):
    """Networks of each architecture."""

    depth_1: int = setting(703, "With one hidden layer.", ge=0)
    depth_2: int = setting(100, "With two.", ge=0)
    depth_3: int = setting(100, "With three.", ge=0)
    one_hot: int = setting(10, "Of each MLP on one-hot inputs, with one hidden layer.", ge=0)
    full_length: int = setting(3, "With one hidden layer, trained for `full_length_epochs`.", ge=0)
    one_optimiser: int = setting(
        0, "Of each attention model, by the one optimiser that the authors' plotting script names.", ge=0
    )


@dataclass(frozen=True)
class ModularSettings(Section):
    seeds: Seeds = setting(Seeds(), "How many networks to train.")
    model: Sizes = setting(Sizes(), "The sizes that all architectures share.")
    training: Training = setting(Training(), "The batches, the split and the stopping rule.")
    deep_max_epochs: int | None = setting(
        None, "The cap at depths 2 and 3. Empty means that of depth 1.", ge=1, le=10**8
    )
    full_length_epochs: int | None = setting(
        None,
        "The length of the `full_length` networks' training. Empty means the cap at depth 1.",
        ge=1,
        le=10**7,
    )
    architectures: Architectures = setting(Architectures(), "What differs between architectures.")
    block: int | None = setting(
        None, "Seeds that one job trains at once. Empty means 64 on a GPU, and otherwise 1.", ge=1, le=512
    )
    zhong_folder: str | None = setting(
        None, "A folder of Zhong et al.'s model_ID.pt and config_ID.json files, to measure beside ours."
    )
    outside_models: tuple[OutsideModel, ...] = setting(
        (), "Models trained elsewhere, to measure beside ours: a list of {name, file}. See own-models.md."
    )
    own_architectures: tuple[OwnArchitecture, ...] = setting(
        (), "Your own Equinox networks, to train beside ours: a list of {name, source}. See own-models.md."
    )
    exclude: tuple[str, ...] = setting((), "Networks to leave out, such as mlp_add_depth1/seed_7.")
    analysis: AnalysisSettings = setting(AnalysisSettings(), "The instruments.")

"""Which modular networks are trained, and how they are measured."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from arithmoscope.modular.settings.analysis import AnalysisSettings
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.schema import Section, excerpt, setting
from arithmoscope.studies.settings.user_models import OutsideModel, OwnArchitecture

if TYPE_CHECKING:
    Sizes = ModelSettings
    Schedule = TrainingSettings
else:
    Sizes = excerpt(
        ModelSettings,
        "Sizes",
        without=("kind", "attention_rate", "depth", "one_hot", "table_per_operand", "equals_token", "biases"),
    )
    Schedule = excerpt(
        TrainingSettings,
        "Schedule",
        without=(
            "learning_rate",
            "l2_penalty",
            "keep_weights",
            "checkpoints",
            "task",
            "weight_decay",
            "beta_2",
            "warmup_steps",
        ),
    )


@dataclass(frozen=True)
class Optimiser(Section):
    learning_rate: float = setting(5e-4, "Adam's learning rate.", gt=0)
    l2_penalty: float = setting(1e-4, "The λ of the λ‖w‖² that is added to the loss.", ge=0)


@dataclass(frozen=True)
class Attention(Optimiser):
    attention_rate: float = setting(
        1.0, "0 sums the values (Pizza), 1 weighs them by softmax (Clock).", ge=0, le=1
    )


@dataclass(frozen=True)
class Architectures(Section):
    """The optimiser settings of Appendix A.1."""

    mlp_add: Optimiser = setting(Optimiser(), "MLP-Add.")
    mlp_concat: Optimiser = setting(Optimiser(), "MLP-Concat.")
    attention_0: Attention = setting(Attention(2.5e-4, 1e-6, 0.0), "Attention 0.0.")
    attention_1: Attention = setting(Attention(7.5e-4, 2.5e-5, 1.0), "Attention 1.0.")


@dataclass(frozen=True)
class Seeds(Section):
    """Networks of each architecture."""

    depth_1: int = setting(703, "With one hidden layer.", ge=0)
    depth_2: int = setting(100, "With two.", ge=0)
    depth_3: int = setting(100, "With three.", ge=0)
    one_hot: int = setting(10, "Of each MLP on one-hot inputs, with one hidden layer.", ge=0)
    full_length: int = setting(3, "With one hidden layer, trained for `full_length_epochs`.", ge=0)


@dataclass(frozen=True)
class ModularSettings(Section):
    seeds: Seeds = setting(Seeds(), "How many networks to train.")
    model: Sizes = setting(Sizes(), "The sizes that all architectures share.")
    training: Schedule = setting(Schedule(), "The batches, the split and the stopping rule.")
    deep_max_epochs: int = setting(400, "The cap at depths 2 and 3.", ge=1, le=10**8)
    full_length_epochs: int | None = setting(
        None,
        "The length of the `full_length` networks' training. Empty means training.max_epochs.",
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

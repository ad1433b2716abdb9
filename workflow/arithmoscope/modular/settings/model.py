"""The architecture of a modular-addition network, and how its weights start."""

from dataclasses import dataclass
from typing import Literal

from arithmoscope.errors import UserError
from arithmoscope.schema import Section, setting

Activation = Literal["relu", "gelu", "gelu_new", "silu", "tanh", "square"]
Initialisation = Literal["manifolds", "lecun", "he", "zhong", "nanda", "gromov", "pytorch", "pytorch_linear"]


@dataclass(frozen=True)
class ModelSettings(Section):
    kind: Literal["mlp_add", "mlp_concat", "attention", "decoder"] = setting(
        "mlp_add",
        "How the two embeddings meet: added, concatenated, through one attention block, or in a decoder with "
        "a block for each hidden layer.",
    )
    attention_rate: float = setting(
        1.0, "Attention only: 0 sums the values, and 1 weighs them by softmax.", ge=0, le=1
    )
    depth: int = setting(1, "Hidden layers.", ge=1, le=3)
    modulus: int = setting(59, "The task's order: the n of (a + b) mod n. It need not be prime.", ge=2)
    embedding_width: int = setting(128, "Length of a token's embedding.", ge=1)
    hidden_width: int = setting(1024, "Neurons in each hidden layer.", ge=1)
    heads: int = setting(
        4, "Attention only: heads, which share the embedding's width equally.", ge=1, le=4096
    )
    one_hot: bool = setting(False, "MLPs only: fixed one-hot inputs in place of a learned embedding.")
    table_per_operand: bool = setting(False, "Whether b has an embedding table of its own.")
    equals_token: bool = setting(False, "Attention only: read the answer at a third token, `=`, not at b.")
    biases: bool = setting(True, "Whether the layers have biases.")
    activation: Activation = setting("relu", "The hidden layers' nonlinearity.")
    layer_norm: bool = setting(False, "Whether the network has layer norms.")
    initialisation: Initialisation = setting("manifolds", "How the weights are drawn. See training.md.")
    init_scale: float = setting(1.0, "A factor on all the initial weights.", gt=0, le=1000)
    later_layers_scale: float = setting(
        1.0,
        "Attention only: a factor on the initial weights of hidden layers after the first.",
        gt=0,
        le=1000,
    )

    def __post_init__(self) -> None:
        if self.one_hot and self.table_per_operand:
            raise UserError("table_per_operand is for learned embeddings, and one_hot has none.")
        if self.kind.startswith("mlp"):
            return
        if self.one_hot:
            raise UserError("one_hot is for mlp_add and mlp_concat: attention needs a learned embedding.")
        if self.heads >= 1 and self.embedding_width % self.heads:
            raise UserError(f"heads ({self.heads}) must divide embedding_width ({self.embedding_width}).")

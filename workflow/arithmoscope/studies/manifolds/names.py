"""What figures and tables call the paper's architectures, and Zhong et al.'s two checkpoints."""

NAMES = {
    "mlp_add": "MLP-Add",
    "attention_0": "Attention 0.0",
    "attention_1": "Attention 1.0",
    "mlp_concat": "MLP-Concat",
}
PUBLISHED = {"zhong_pizza": "Zhong's Attention 0.0", "zhong_clock": "Zhong's Attention 1.0"}
PAPERS_BASES = {"disc": "aligned_disc", "torus": "torus", "clock": "clock"}  # Eqs. 5, 6 and 2

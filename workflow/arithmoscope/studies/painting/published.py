"""The paper's own numbers, where both a claim and a table or figure show them."""

import math

TEST_SAMPLE = 10_000  # triples
UNITS = 256

ACCURACY = {
    "answer": 96.91,
    "answer_plus": 96.2,
    "answer_minus": 96.0,
    "answer_times": 97.1,
    "answer_divide": 98.3,
    "noisy_answer": 96.78,
    "symbol": 99.3,
}
MODULAR_HEADS = "96–99"

# What each phase is scored by, and where the paper's ends.
PHASE_ENDS = {"phase_1": ("symbol", 98.96), "phase_2": ("slots", 63.2), "phase_3": ("answer", 88.78)}
TRAINED_IN = {
    "phase_1": ("encoder", "symbol_head"),
    "phase_2": ("trunk", "trunk_heads"),
    "phase_3": ("decoder",),
}

TABLE_1 = {"v3": 96.91, "v1": 94.5, "v2": 88.9, "v3_mse": 62.47}  # best first

SPECIFICITY = {
    ("times", "ROW"): 33.8,
    ("times", "RANDOM"): 2.1,
    ("plus", "ROW"): 10.5,
    ("plus", "RANDOM"): 1.8,
}


def sampling_error(percentage: float, count: float = TEST_SAMPLE) -> float:
    """How far, in points, a percentage of so many test triples may lie from the painter's true one."""
    return 1.96 * math.sqrt(percentage * (100 - percentage) / count)

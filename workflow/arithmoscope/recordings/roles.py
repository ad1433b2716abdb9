"""Which of the saved arrays are the layers, the logits and the tokens, going by their names."""

import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

import numpy as np
from jaxtyping import Int

from arithmoscope.errors import UserError
from arithmoscope.recordings.files import SavedArray

Arrays = Mapping[str, SavedArray]

# TransformerLens's `hook_resid_pre` is the stream, and `hook_pre_linear` a gated MLP's other half.
PRE = re.compile(r"(?<![a-z])(?<!resid_)pre(?!_linear)(_?act[a-z]*)?(?![a-z])", re.IGNORECASE)
WEIGHT = re.compile(r"(^|[./])(weight|bias|kernel|W_\w+)$")
TOKENS = ("tokens", "inputs", "input_ids", "pairs", "dataset")


class RowOrder(NamedTuple):
    """The modulus that the tokens show, and the row that holds each pair a·n + b."""

    modulus: int
    rows: Int[np.ndarray, " pair"]


def holds_weights(arrays: Arrays) -> bool:
    return any(map(WEIGHT.search, arrays)) and not any(map(PRE.search, arrays))


def logits_name(arrays: Arrays) -> str | None:
    names = [name for name in arrays if "logit" in name.lower() and arrays[name].values.ndim >= 2]
    if len(names) > 1 and "logits" not in names:
        raise UserError(f"Any of {list_names(names)} could be the logits. Choose one with --logits.")
    return "logits" if "logits" in names else next(iter(names), None)


def layer_names(arrays: Arrays, asked: Sequence[str], logits: str | None) -> list[str]:
    """Those asked for; or else those named as pre-activations; or else every real array but the logits."""
    if asked:
        return list(dict.fromkeys(name for pattern in asked for name in _names_matching(arrays, pattern)))
    real = [
        name
        for name, array in arrays.items()
        if array.real and array.values.ndim >= 2 and name != logits and "logit" not in name.lower()
    ]
    return _by_number([name for name in real if PRE.search(name)] or real)


def row_order(arrays: Arrays) -> RowOrder | None:
    """From integer arrays `a` and `b`, or from the first two columns of `tokens`, if there are such."""
    whole = {name: saved.values for name, saved in arrays.items() if saved.values.dtype.kind in "iu"}
    table = next((whole[name] for name in TOKENS if name in whole and whole[name].ndim == 2), None)
    if table is not None and 2 <= table.shape[1] < len(table):
        columns = table[:, 0], table[:, 1]
    elif "a" in whole and "b" in whole and whole["a"].ndim == 1 and whole["a"].shape == whole["b"].shape:
        columns = whole["a"], whole["b"]
    else:
        return None
    # The second operand may have tokens of its own, after the first's.
    (left, a), (right, b) = (np.unique(column, return_inverse=True) for column in columns)
    n = max(len(left), len(right))
    if min(len(left), len(right)) < 2 or len(a) == len(left) == len(right):
        return None  # other tokens come first, or these only label the axes a and b
    pairs, rows = np.unique(a * n + b, return_index=True)
    if not len(pairs) == len(a) == n * n:
        raise UserError(
            f"The tokens show {len(pairs):,} different pairs in {len(a):,} rows, and a modulus of {n} has "
            f"{n * n:,}. A partial grid cannot be measured: save every pair (a, b) once."
        )
    return RowOrder(n, rows)


def list_names(names: Sequence[str]) -> str:
    return ", ".join(names[:12]) + f" and {len(names) - 12} more" * (len(names) > 12) or "none"


def _names_matching(arrays: Arrays, pattern: str) -> list[str]:
    names = [pattern] if pattern in arrays else [name for name in arrays if fnmatchcase(name, pattern)]
    if not names:
        raise UserError(f"--layers: no array is named {pattern}. The arrays are: {list_names([*arrays])}.")
    return _by_number(names)


def _by_number(names: list[str]) -> list[str]:
    """Layer 2 before layer 10, whatever the file's order. Names without numbers keep that order."""
    return sorted(names, key=lambda name: [int(digits) for digits in re.findall(r"\d{1,9}", name)])

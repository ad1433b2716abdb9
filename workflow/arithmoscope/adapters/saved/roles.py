"""Which of the saved arrays are the layers and the logits, going by their names."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase

from arithmoscope.adapters.saved.files import NamedArrays, SavedArray
from arithmoscope.errors import UserError
from arithmoscope.option_names import option

Arrays = Mapping[str, SavedArray]

# TransformerLens's `hook_resid_pre` is the stream, and `hook_pre_linear` a gated MLP's other half.
PRE = re.compile(r"(?<![a-z])(?<!resid_)pre(?!_linear)(_?act[a-z]*)?(?![a-z])", re.IGNORECASE)
WEIGHT = re.compile(r"(^|[./])(weight|bias|kernel|W_\w+)$")
# Nanda's `hook_attn_pre` holds attention scores, while an `after_attn_pre` is a layer.
SCORES = re.compile(r"^(?!.*mlp)(.*[./]|.*hook_|.*self_)?(attn|attention)", re.IGNORECASE)
OTHER = re.compile(r"^(?!.*mlp).*(attn|attention)|mask", re.IGNORECASE)
TOKENS = ("tokens", "input_ids", "token_ids", "toks", "all_tokens", "pairs", "all_pairs")


def named(arrays: Iterable[str], words: Sequence[str]) -> list[str]:
    """The arrays that are called one of these, wherever they lie, in the order of the words."""
    last = {name: re.split(r"[./]", name)[-1].lower() for name in arrays}
    return [name for word in words for name in sorted(last, key=len) if last[name] == word]


def logits_name(arrays: Arrays) -> str | None:
    """The array that is named as the logits, if there is one."""
    names = [name for name in arrays if "logit" in name.lower() and arrays[name].values.ndim >= 2]
    if len(names) > 1 and "logits" not in names:
        raise UserError(
            f"Any of {list_names(names)} could be the logits. Choose one with {option('logits')}."
        )
    return "logits" if "logits" in names else next(iter(names), None)


def layer_names(arrays: NamedArrays, asked: Sequence[str], logits: str | None) -> list[str]:
    """The names of the arrays to read as layers.

    They are those asked for; or else those named as pre-activations; or else every real array but the logits.
    """
    for name, kind in arrays.unread.items():
        is_asked = any(name == pattern or fnmatchcase(name, pattern) for pattern in asked)
        is_named = "logit" in name.lower() or (PRE.search(name) and not SCORES.search(name))
        could_be_layer = re.match(r"torch\..*(Storage|_rebuild)", kind) and not any(map(PRE.search, arrays))
        if is_asked or ((is_named or could_be_layer) and not asked):
            raise UserError(
                f"{name} is a {kind}, which cannot be read. Save it as a dense array of real numbers."
            )
    if asked:
        return list(dict.fromkeys(name for pattern in asked for name in _names_matching(arrays, pattern)))
    real = [
        name
        for name, array in arrays.items()
        if array.real
        and array.values.ndim >= 2
        and name not in (logits, *named(arrays, TOKENS))
        and "logit" not in name.lower()
    ]
    activations = [name for name in real if not WEIGHT.search(name)]
    pre = [name for name in activations if PRE.search(name) and not SCORES.search(name)]
    return _by_number(pre or [name for name in activations if not OTHER.search(name)] or real)


def list_names(names: Sequence[str]) -> str:
    """The first twelve names as text, and how many more there are."""
    listed = ", ".join(names[:12])
    if len(names) > 12:
        return f"{listed} and {len(names) - 12} more"
    return listed or "none"


def _names_matching(arrays: Arrays, pattern: str) -> list[str]:
    names = [pattern] if pattern in arrays else [name for name in arrays if fnmatchcase(name, pattern)]
    if not names:
        raise UserError(
            f"{option('layers')}: no array is named {pattern}. The arrays are: {list_names([*arrays])}."
        )
    return _by_number(names)


def check_order(arrays: NamedArrays, names: Sequence[str], asked: Sequence[str]) -> None:
    """Refuse layers whose order neither their file, their numbers nor the user gives."""
    is_listed = all(name in asked for name in names)
    if not (arrays.is_ordered or is_listed) and len({(*_numbers(name),) for name in names}) < len(names):
        raise UserError(
            f"This format does not keep the order of {list_names(names)}, and their names do not number "
            f"them. List them in {option('layers')}, first layer first."
        )


def _numbers(name: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d{1,9}", name)]


def _by_number(names: list[str]) -> list[str]:
    """Sort layer 2 before layer 10, whatever the file's order. Names without numbers keep that order."""
    return sorted(names, key=_numbers)

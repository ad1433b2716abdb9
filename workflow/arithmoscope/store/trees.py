"""Pytrees to named arrays, and back."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np

from arithmoscope.store.provenance import unreadable

Tree = TypeVar("Tree")


def _name(path: Any) -> str:
    return jax.tree_util.keystr(path, simple=True, separator=".")


def named_arrays(tree: object, prefix: str) -> dict[str, np.ndarray]:
    """The arrays of `tree`, named by their place in it, as in `prefix/trunk.layers.0.weight`."""
    leaves = jax.tree.leaves_with_path(tree)
    return {f"{prefix}/{_name(path)}": np.asarray(leaf) for path, leaf in leaves if eqx.is_array(leaf)}


def fill_tree(like: Tree, arrays: Mapping[str, np.ndarray], source: Path) -> Tree:
    """`like`, with each of its arrays (or array shapes) replaced by the one of that name from `source`."""

    def fill(path: Any, leaf: Any) -> Any:
        if not (eqx.is_array(leaf) or isinstance(leaf, jax.ShapeDtypeStruct)):
            return leaf
        array = arrays.get(_name(path))
        if array is None or array.shape != leaf.shape:
            raise unreadable(source, f"has no array {_name(path)} of shape {leaf.shape}")
        return np.array(array) if isinstance(leaf, np.ndarray | np.generic) else jnp.asarray(array)

    return jax.tree.map_with_path(fill, like)

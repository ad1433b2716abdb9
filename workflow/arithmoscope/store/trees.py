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


def _is_key(leaf: Any) -> bool:
    return jax.dtypes.issubdtype(leaf.dtype, jax.dtypes.prng_key)


def _plain(leaf: Any) -> Any:
    """An array, or the numbers of a random key, such as an optimiser's state may hold."""
    return jax.random.key_data(leaf) if _is_key(leaf) else leaf


def named_arrays(tree: object, prefix: str) -> dict[str, np.ndarray]:
    """The arrays of `tree`, named by their place in it, as in `prefix/trunk.layers.0.weight`."""
    leaves = jax.tree.leaves_with_path(tree)
    return {
        f"{prefix}/{_name(path)}": np.asarray(_plain(leaf)) for path, leaf in leaves if eqx.is_array(leaf)
    }


def fill_tree(like: Tree, arrays: Mapping[str, np.ndarray], source: Path) -> Tree:
    """`like`, with each of its arrays (or array shapes) replaced by the one of that name from `source`."""

    def fill(path: Any, leaf: Any) -> Any:
        if not (eqx.is_array(leaf) or isinstance(leaf, jax.ShapeDtypeStruct)):
            return leaf
        array = arrays.get(_name(path))
        if array is None or array.shape != _plain(leaf).shape:
            raise unreadable(source, f"has no array {_name(path)} of shape {leaf.shape}")
        if _is_key(leaf):
            return jax.random.wrap_key_data(jnp.asarray(array), impl=jax.random.key_impl(leaf))
        return np.array(array) if isinstance(leaf, np.ndarray | np.generic) else jnp.asarray(array)

    return jax.tree.map_with_path(fill, like)

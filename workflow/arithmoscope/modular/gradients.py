"""Gradient symmetricity over all n³ triples (The Manifolds of Modular Addition, Appendices E.1 and G.3)."""

import math
from typing import NamedTuple

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float

from arithmoscope.modular.network import Network


class Symmetricity(NamedTuple):
    """The mean and standard deviation over the triples where it is defined, and how many others there are."""

    avg: float
    std: float
    undefined: int


def gradient_symmetricity(network: Network, chunk: int | None = None) -> Symmetricity:
    """How alike the gradients of a logit with respect to E_a and to E_b are: 1 if they are parallel."""
    cosines = gradient_cosines(network, chunk)
    defined = cosines[~np.isnan(cosines)].astype(np.float64)
    if not defined.size:
        return Symmetricity(math.nan, math.nan, cosines.size)
    return Symmetricity(float(defined.mean()), float(defined.std()), cosines.size - defined.size)


def gradient_cosines(network: Network, chunk: int | None = None) -> Float[np.ndarray, "a b classes"]:
    """S(a, b, c) of Appendix G.3, and NaN where a gradient is zero. `chunk` pairs are taken at a time."""
    n = network.modulus
    chunk = min(chunk or (16 if jax.default_backend() == "cpu" else 512), n * n)
    pairs = np.resize(np.arange(n * n), (math.ceil(n * n / chunk), chunk))
    with jax.default_matmul_precision("highest"):
        return np.asarray(_cosines(network, pairs)).reshape(-1, n)[: n * n].reshape(n, n, n)


@eqx.filter_jit
def _cosines(network: Network, pairs: Array) -> Float[Array, "chunk pair classes"]:
    def every_class(pair: Array) -> Float[Array, " classes"]:
        # One forward pass serves all n classes, and one backward pass both gradients.
        embeddings = network.embed(*jnp.divmod(pair, network.modulus))
        g_a, g_b = jax.jacrev(lambda e: network.forward(*e).logits)(embeddings)
        norms = jnp.linalg.norm(g_a, axis=-1) * jnp.linalg.norm(g_b, axis=-1)
        return jnp.where(norms > 0, (g_a * g_b).sum(axis=-1) / norms, jnp.nan).clip(-1, 1)

    return jax.lax.map(jax.vmap(every_class), pairs)

"""The cosines behind gradient symmetricity, for all n³ triples (Manifolds, Appendices E.1 and G.3).

One forward pass serves all n classes of a pair, and one backward pass serves both gradients.
"""

import math
from collections.abc import Callable
from typing import Any

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float

from arithmoscope.measures.symmetricity import Symmetricity, summarise_cosines
from arithmoscope.modular.models.layers import is_layered
from arithmoscope.modular.models.mlp import MLP
from arithmoscope.modular.models.network import Network
from arithmoscope.modular.models.paths import active_paths

Gradients = tuple[Float[Array, "classes embedding"], Float[Array, "classes embedding"]]


def gradient_symmetricity(network: Network, chunk: int | None = None) -> Symmetricity:
    """How alike the gradients of a logit with respect to E_a and to E_b are: 1 if they are parallel."""
    return summarise_cosines(gradient_cosines(network, chunk))


def gradient_cosines(network: Network, chunk: int | None = None) -> Float[np.ndarray, "a b classes"]:
    """S(a, b, c) of Appendix G.3, and NaN where a gradient is zero. `chunk` pairs are taken at a time."""
    n = network.modulus
    a, b = np.mgrid[:n, :n]
    if type(network) is MLP and not network.concatenate:  # MLP-Add cannot tell (a, b) from (b, a)
        a, b = np.minimum(a, b), np.maximum(a, b)
    pairs, places = np.unique(a * n + b, return_inverse=True)
    chunk = chunk or (8 if jax.default_backend() == "cpu" else 512)  # to fit a CPU's cache
    chunk = min(chunk, len(pairs))
    chunks = np.resize(pairs, (math.ceil(len(pairs) / chunk), chunk))

    def cosines(gradients: Callable[[Array], Gradients]) -> np.ndarray:
        return np.asarray(_cosines(gradients, chunks)).reshape(-1, n)[places]

    with jax.default_matmul_precision("highest"):
        if is_layered(network) and network.activation == "relu":
            by_paths = cosines(active_paths(network))
            # Where the active paths give no gradient, the faint ones that they leave out may still give one.
            if not np.isnan(by_paths).any():
                return by_paths
        return cosines(eqx.Partial(_by_autodiff, network))


def _by_autodiff(network: Network, pair: Array) -> Gradients:
    embeddings = network.embed(*jnp.divmod(pair, network.modulus))
    return jax.jacrev(lambda e: network.forward(*e).logits)(embeddings)


@eqx.filter_jit
def _cosines(gradients: Callable[[Array], Gradients], chunks: Any) -> Float[Array, "chunk pair classes"]:
    def every_class(pair: Array) -> Float[Array, " classes"]:
        g_a, g_b = gradients(pair)
        norms = jnp.linalg.norm(g_a, axis=-1) * jnp.linalg.norm(g_b, axis=-1)
        return jnp.where(norms > 0, (g_a * g_b).sum(axis=-1) / norms, jnp.nan).clip(-1, 1)

    return jax.lax.map(jax.vmap(every_class), chunks)

"""Shrinking a graph without changing the Betti numbers of its flag complex, in which each clique is filled.

An edge can go if it is dominated: a third point is joined to both its ends, and to all that they share
(Boissonnat and Pritam, 2020). A point can go if what is left of its link is a cone. A set of points is held
as the bits of an integer, so that one test takes a fraction of a microsecond.
"""

from collections.abc import Iterator

import numpy as np
from jaxtyping import Float
from scipy.sparse import coo_matrix, identity

PASSES = 5  # over the edges. Later ones remove too few to pay.


def collapse_graph(graph: coo_matrix, points: Float[np.ndarray, "point feature"]) -> coo_matrix:
    """A smaller graph whose flag complex has the same Betti numbers.

    `graph` has each edge once, and so has the result. The `points` only guide the order of the search.
    """
    rows = (graph + graph.T + identity(len(points))).tocsr()
    members = np.split(rows.indices, rows.indptr[1:-1])
    joined = [
        _as_bits(neighbours, len(points)) for neighbours in members
    ]  # each point counts as joined to itself
    kept = _remove_points(joined, members, points)

    graph = graph.tocsr()[kept][:, kept].tocoo()
    lengths = np.square(points[kept[graph.row]] - points[kept[graph.col]]).sum(axis=1)
    edges = np.stack([graph.row, graph.col], axis=1)[np.argsort(-lengths, kind="stable")].tolist()
    joined = [_as_bits(neighbours, len(kept)) for neighbours in rows[kept][:, kept].tolil().rows]
    for _ in range(PASSES):
        edges = [*_remove_edges(joined, edges)]
    ends = np.array(edges, int).reshape(-1, 2).T
    return coo_matrix((np.ones(len(edges)), tuple(ends)), shape=(len(kept),) * 2)


def _remove_points(joined: list[int], members: list[np.ndarray], points: np.ndarray) -> np.ndarray:
    """Remove the points that can go, and return those that are left.

    The order is random, so that they stay evenly spread.
    """
    here = np.ones(len(points), bool)
    left = (1 << len(points)) - 1  # the same, as bits
    for point in np.random.default_rng(0).permutation(len(points)).tolist():
        here[point] = False
        near = members[point][here[members[point]]]
        link = joined[point] & left & ~(1 << point)
        apex = near[np.square(points[near] - points[point]).sum(axis=1).argmin()] if link else None
        if apex is not None and _shrinks_to_a_cone(link, joined[apex], joined):
            left ^= 1 << point
        else:
            here[point] = True
    return np.flatnonzero(here)


def _shrinks_to_a_cone(link: int, under_apex: int, joined: list[int]) -> bool:
    beyond = link & ~under_apex
    while beyond:
        member = beyond.bit_length() - 1
        beyond ^= 1 << member
        link ^= 1 << member
        if not _has_apex(link & joined[member], joined):
            return False
    return True


def _remove_edges(joined: list[int], edges: list[list[int]]) -> Iterator[list[int]]:
    """Remove the dominated edges from `joined`, and yield those that stay."""
    for first, second in edges:
        if _has_apex(joined[first] & joined[second] ^ (1 << first | 1 << second), joined):
            joined[first] ^= 1 << second
            joined[second] ^= 1 << first
        else:
            yield [first, second]


def _has_apex(shared: int, joined: list[int]) -> bool:
    """Whether one of these points is joined to all the others. Each that fails rules out many more."""
    candidates = shared
    while candidates:
        missed = shared ^ shared & joined[candidates.bit_length() - 1]
        if not missed:
            return True
        candidates &= joined[missed.bit_length() - 1]
    return False


def _as_bits(members: np.ndarray, count: int) -> int:
    flags = np.zeros(count, bool)
    flags[members] = True
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")

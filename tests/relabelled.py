"""Tasks with their elements shuffled, and networks for them that are known by construction."""

import numpy as np

from arithmoscope import Task


def shuffled(task, seed=0):
    """The same operation under other labels, and the old number of each new element."""
    old = np.random.default_rng(seed).permutation(task.order)
    return Task.from_table(np.argsort(old)[task.table[np.ix_(old, old)]], f"shuffled {task.name}"), old


def known_character(name):
    """A faithful character, written down without the product's own harmonics, and its dimension."""
    task = Task.parse(name)
    if name[0] == "S":  # the standard representation: fixed points, less one
        fixed_points = [sum(int(x) == i for i, x in enumerate(g)) for g in task.elements]
        return np.array(fixed_points) - 1.0, len(task.elements[0]) - 1
    if name == "Q8":
        return np.array([{"1": 2.0, "-1": -2.0}.get(g, 0) for g in task.elements]), 2
    if name[0] == "D":
        n = task.order // 2
        return np.append(2 * np.cos(2 * np.pi * np.arange(n) / n), np.zeros(n)), 2
    if name[0] == "C":
        return np.cos(2 * np.pi * 5 * np.arange(task.order) / task.order), 1
    assert name == "a*b mod 13"  # of which 2 is a primitive root
    character = np.zeros(13)
    character[2 ** np.arange(12) % 13] = np.cos(2 * np.pi * np.arange(12) / 12)
    return character, 1


def character_logits(name):
    """χ(a·b·c⁻¹), which solves the task. In a product, 0 wins where an operand is 0."""
    table = Task.parse(name).table
    character, _ = known_character(name)
    identity = int("*" in name)
    logits = character[table[table][..., (table == identity).argmax(axis=1)]]
    if identity:
        logits[..., 0] = np.where(table == 0, 1, -1)
    return logits

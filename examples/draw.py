"""`python examples/draw.py` draws docs/forms.png: one cluster of the first layer of each network here."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from seaborn import color_palette

import arithmoscope

HERE = Path(__file__).parent
TITLES = {
    "disc": "A disc adds the circles of a and b",
    "torus": "A torus keeps them apart",
    "clock": "A Clock is a circle in a + b",
}


def strongest_cluster(path: Path) -> tuple[np.ndarray, int]:
    """Give the pre-activations of the neurons whose key frequency has most power, and that frequency."""
    pre = arithmoscope.record(path).pre[0]
    power = abs(np.fft.rfft2(pre, axes=(0, 1))) ** 2
    waves = np.arange(1, power.shape[1])
    by_frequency = power[waves, 0] + power[0, waves] + power[waves, waves]
    frequency = by_frequency.sum(axis=1).argmax()
    return pre[..., by_frequency.argmax(axis=0) == frequency], int(waves[frequency])


def plane(points: np.ndarray) -> np.ndarray:
    """Give some points' first two principal components, at a mean radius of 1."""
    flat = points.reshape(-1, points.shape[-1])
    left, sizes, _ = np.linalg.svd(flat - flat.mean(axis=0), full_matrices=False)
    scores = left[:, :2] * sizes[:2]
    return scores / np.linalg.norm(scores, axis=1).mean()


def doughnut(cluster: np.ndarray) -> np.ndarray:
    """Draw four dimensions in two: b's circle goes around the tube, and a's around the hole, seen aslant."""
    of_a, of_b = plane(cluster.mean(axis=1))[:, None], plane(cluster.mean(axis=0))
    x, y = np.moveaxis(of_a * (1 + 0.35 * of_b[:, :1]), -1, 0)
    return np.stack([x, 0.7 * y + 0.25 * of_b[:, 1]], axis=-1).reshape(-1, 2)


if __name__ == "__main__":
    figure = Figure(figsize=(9, 3), layout="constrained")
    for axes, (form, title) in zip(figure.subplots(1, len(TITLES)), TITLES.items(), strict=True):
        cluster, frequency = strongest_cluster(HERE / f"{form}.safetensors")
        n = len(cluster)
        points = doughnut(cluster) if form == "torus" else plane(cluster)
        phase = frequency * np.indices((n, n)).sum(axis=0).ravel() % n / n
        axes.scatter(*points.T, c=phase, s=300 / n, cmap=color_palette("husl", as_cmap=True), linewidths=0)
        axes.set(title=title, aspect="equal", adjustable="datalim")
        axes.set_axis_off()
    figure.savefig(HERE.parent / "docs" / "forms.png", dpi=110)

"""Figure 1 of Manifolds: the Clock and the Pizza in closed form."""

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

from arithmoscope.inspection.cluster_panels import phase_bar, scatter_plane, turns_of_sum
from arithmoscope.measures.sinusoids import clock_basis, disc_basis

TITLE = "Figure 1. The Clock and the Pizza"
CAPTION = (
    "Two ways to add: a Clock is a ring, and a Pizza is a filled disc. The two analytic forms at n = 59 and "
    "f = 1, with θa = 2πa/n. Each point is a pair (a, b), coloured by its sum. The Clock (Eq. 2) puts all "
    "pairs of one sum at one point; the Pizza (Eq. 3) spreads them along a diameter."
)
MODULUS = 59


def draw() -> Figure:
    figure, (clock, pizza) = plt.subplots(1, 2, figsize=(7, 3.1))
    for axes, basis, size in ((clock, clock_basis, 30), (pizza, disc_basis, 7)):
        scatter_plane(axes, basis(MODULUS, 1).reshape(-1, 2), turns_of_sum(MODULUS, 1), size=size)
    clock.set(title="Clock", xlabel=r"$\cos(\theta_a + \theta_b)$", ylabel=r"$\sin(\theta_a + \theta_b)$")
    pizza.set(title="Pizza", xlabel=r"$\cos\theta_a + \cos\theta_b$", ylabel=r"$\sin\theta_a + \sin\theta_b$")
    phase_bar(figure, figure.axes, "(a + b) mod n")
    return figure

"""Figure 1 of Manifolds: the Clock and the Pizza in closed form."""

import numpy as np

from arithmoscope.inspection.cluster_panels import phase_bar, scatter_plane, turns_of_sum
from arithmoscope.measures.sinusoids import clock_basis, disc_basis
from arithmoscope.report.sheet import Sheet

TITLE = "Figure 1. The Clock and the Pizza"
CAPTION = (
    "Two ways to add: a Clock is a ring, and a Pizza is a filled disc. The two analytic forms at n = 59 and "
    "f = 1, with θa = 2πa/n. Each point is a pair (a, b), coloured by its sum. The Clock (Eq. 2) puts all "
    "pairs of one sum at one point; the Pizza (Eq. 3) spreads them along a diameter."
)
MODULUS = 59


def draw(sheet: Sheet) -> None:
    clock, pizza = sheet.panels(2, (3.3, 2.8))
    turns = turns_of_sum(MODULUS, 1)
    scale = sheet.width / sheet.wanted[0] if sheet.width else 1
    for axes, title, basis, size in ((clock, "Clock", clock_basis, 30), (pizza, "Pizza", disc_basis, 7)):
        points = basis(MODULUS, 1).reshape(-1, 2)
        scatter_plane(axes, points, turns, size=size * scale**2)
        axes.set_title(title)
        a, b = np.divmod(np.arange(len(points)), MODULUS)
        sheet.keep(panel=title, a=a, b=b, sum=(a + b) % MODULUS, x=points[:, 0], y=points[:, 1])
    clock.set(xlabel=r"$\cos(\theta_a + \theta_b)$", ylabel=r"$\sin(\theta_a + \theta_b)$")
    pizza.set(xlabel=r"$\cos\theta_a + \cos\theta_b$", ylabel=r"$\sin\theta_a + \sin\theta_b$")
    location = "right" if sheet.fits(5) else "bottom"
    phase_bar(clock.figure, [clock, pizza], "(a + b) mod n", location=location)

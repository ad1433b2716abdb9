"""`python sweep_torch.py DECAY…` is the loop that a researcher would write for the tutorial's sweep.

It scores each network every ten steps, as a sweep does, and takes an FFT of its embedding at the end. It
prints its fixed CPU seconds, those of each network, and their mean test accuracy.
"""

import json
import sys
import time

import torch
from matplotlib.figure import Figure
from torch.nn.functional import cross_entropy

N, WIDTH, NEURONS, STEPS, CHECK_EVERY = 37, 32, 128, 3000, 10
PAIRS = torch.cartesian_prod(torch.arange(N), torch.arange(N))
ANSWERS = PAIRS.sum(1) % N


def train(decay: float) -> tuple[list[float], torch.Tensor]:
    """Give a network's test accuracy at each check, and its embedding's power at each frequency."""
    shapes = [(N, WIDTH), (N, WIDTH), (2 * WIDTH, NEURONS), (NEURONS, N)]
    fans = [WIDTH, WIDTH, 2 * WIDTH, NEURONS]
    weights = [
        (torch.randn(shape) / fan**0.5).requires_grad_() for shape, fan in zip(shapes, fans, strict=True)
    ]
    left, right, hidden, output = weights
    adamw = torch.optim.AdamW(weights, 1e-2, (0.9, 0.98), weight_decay=decay)
    seen, held_out = torch.randperm(N * N).tensor_split([int(0.6 * N * N)])
    pairs, answers = PAIRS[seen], ANSWERS[seen]

    def logits(pairs: torch.Tensor) -> torch.Tensor:
        return (torch.cat([left[pairs[:, 0]], right[pairs[:, 1]]], 1) @ hidden).relu() @ output

    curve = []
    for step in range(1, STEPS + 1):
        adamw.zero_grad()
        cross_entropy(logits(pairs), answers).backward()
        adamw.step()
        if step % CHECK_EVERY == 0:
            with torch.no_grad():
                curve.append((logits(PAIRS[held_out]).argmax(1) == ANSWERS[held_out]).float().mean().item())
    return curve, torch.fft.rfft(left.detach(), dim=0).abs().square().sum(1)


if __name__ == "__main__":
    torch.set_num_threads(1)
    torch.manual_seed(0)
    torch.optim.AdamW([torch.zeros(1)])  # which imports much that is needed only once
    start = time.process_time()
    runs = [train(float(decay)) for decay in sys.argv[1:]]
    training_s = time.process_time() - start
    curves, spectra = Figure().subplots(2)
    for curve, power in runs:
        curves.plot(curve)
        spectra.plot(power)
    curves.figure.savefig("loop.png")
    accuracy = sum(curve[-1] for curve, _ in runs) / len(runs)
    print(json.dumps([time.process_time() - training_s, training_s / len(runs), accuracy]))

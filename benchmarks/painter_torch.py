"""The two-layer painter and the paper's training step in PyTorch: the baseline of `benchmarks.painter`."""

import jax
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from arithmoscope.painting.data.task import MODULAR_CLASSES
from arithmoscope.painting.models.painter import Painter, decoder_of
from arithmoscope.painting.training.batches import Batch

SLOT_CLASSES = (2, 10, 10)  # the sign, the tens and the units


class Yat(nn.Module):
    def __init__(self, inputs: int, units: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(units, inputs))
        self.bias = nn.Parameter(torch.empty(units))
        self.alpha = nn.Parameter(torch.empty(units))
        self.raw_epsilon = nn.Parameter(torch.empty(()))

    def forward(self, x: Tensor) -> Tensor:
        dots = x @ self.weight.T
        distances = (x.square().sum(1, keepdim=True) - 2 * dots + self.weight.square().sum(1)).clamp(min=0)
        return self.alpha * (dots + self.bias).square() / (distances + functional.softplus(self.raw_epsilon))


class TorchPainter(nn.Module):
    """A copy of one of our painters. Channels come last in memory, which is PyTorch's faster way."""

    def __init__(self, model: Painter) -> None:
        super().__init__()
        gelu, same = nn.GELU("tanh"), nn.ZeroPad2d((0, 1, 0, 1))
        self.encoder = nn.Sequential(
            *(nn.Conv2d(1, 32, 3, padding=1), gelu, same, nn.Conv2d(32, 32, 3, stride=2), gelu),
            *(nn.Conv2d(32, 64, 3, padding=1), gelu, same, nn.Conv2d(64, 64, 3, stride=2), gelu),
            *(nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(64, 64)),
        )
        self.trunk = nn.Sequential(Yat(192, 256), Yat(256, 256))
        self.linear = nn.Linear(256, 7 * 21 * 16)
        self.decoder = nn.Sequential(
            *(nn.ConvTranspose2d(16, 16, 4, 2, 1), gelu, nn.Conv2d(16, 16, 3, padding=1), gelu),
            *(nn.ConvTranspose2d(16, 8, 4, 2, 1), gelu, nn.Conv2d(8, 1, 3, padding=1)),
        )
        self.symbol = nn.Linear(64, 14)
        self.modular = nn.Linear(256, sum(MODULAR_CLASSES))
        self.slots = nn.Linear(256, sum(SLOT_CLASSES))
        for parameter, array in zip(self.parameters(), in_torch_layout(model), strict=True):
            parameter.data.copy_(torch.tensor(array.copy()))
        self.to(memory_format=torch.channels_last)

    def forward(self, batch: Batch) -> Tensor:
        """Eq. 2, for a batch in which each triple has three images of its own, in order."""
        images = (torch.from_numpy(batch.inputs)[..., None] / 255 - 0.1307) / 0.3081
        embeddings = self.encoder(images.permute(0, 3, 1, 2))
        t = self.trunk(embeddings.reshape(-1, 192))
        logits = self.decoder(self.linear(t).reshape(-1, 7, 21, 16).permute(0, 3, 1, 2))[:, 0]
        columns = torch.tensor([1.0, 2.0, 1.0]).repeat_interleave(28)
        return (
            functional.binary_cross_entropy_with_logits(
                logits, torch.from_numpy(batch.targets) / 255, columns
            )
            + 0.5 * _cross_entropies(self.slots(t), SLOT_CLASSES, batch.slots).mean()
            + 0.05 * _cross_entropies(self.modular(t), MODULAR_CLASSES, batch.modular).sum()
            + 0.2 * functional.cross_entropy(self.symbol(embeddings), torch.from_numpy(batch.symbols))
        )


def _cross_entropies(logits: Tensor, classes: tuple[int, ...], labels: np.ndarray) -> Tensor:
    pairs = zip(logits.split(classes, dim=1), torch.from_numpy(labels).T, strict=True)
    return torch.stack([functional.cross_entropy(*pair) for pair in pairs])


def in_torch_layout(model: Painter) -> list[np.ndarray]:
    """A painter's weights, or their gradients, in the order and shapes of `TorchPainter.parameters()`."""
    model = jax.device_get(model)
    decoder = decoder_of(model)

    def arrays(*layers: object) -> list[np.ndarray]:
        converted = []
        for layer in layers:
            weight, bias = jax.tree.leaves(layer)
            if getattr(layer, "transposed", False):
                converted += [weight[::-1, ::-1].transpose(2, 3, 0, 1), bias]
            else:
                converted += [weight.T if weight.ndim == 2 else weight.transpose(3, 2, 0, 1), bias]
        return converted

    return [
        *arrays(*model.encoder.convolutions, model.encoder.linear),
        *jax.tree.leaves(model.trunk),
        *arrays(
            decoder.linear, *decoder.convolutions, model.heads.symbol, model.heads.modular, model.heads.slots
        ),
    ]


def train_step(model: TorchPainter, optimiser: torch.optim.Optimizer, batch: Batch) -> None:
    optimiser.zero_grad()
    model(batch).backward()
    nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    optimiser.step()

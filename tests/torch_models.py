"""Small PyTorch models, written in the ways that researchers write them."""

import math

import torch
from torch import nn


def pairs(n, *more):
    grid = torch.cartesian_prod(torch.arange(n), torch.arange(n))
    return torch.cat([grid, torch.tensor(more, dtype=torch.long).expand(n * n, -1)], dim=1)


class Gromov(nn.Module):
    """Gromov's closed form: one-hot operands, squared sums of sinusoids, and logits that add modulo n."""

    def __init__(self, n, frequencies=(2, 5), phases=6, tied=False):
        super().__init__()
        turns = torch.arange(phases) / phases
        k, first, second = torch.cartesian_prod(torch.tensor(frequencies).float(), turns, turns).T
        if tied:
            first = second = first + second / phases

        def waves(phase):
            return torch.cos(2 * math.pi * (k[:, None] * torch.arange(n) / n + phase[:, None]))

        self.hidden = nn.Linear(2 * n, len(k), bias=False)
        self.output = nn.Linear(len(k), n, bias=False)
        self.hidden.weight.data = torch.cat([waves(first), waves(second)], dim=1)
        self.output.weight.data = waves(first + second).T.contiguous()

    def forward(self, one_hot):
        return self.output(self.hidden(one_hot) ** 2)


class MLP(nn.Module):
    def __init__(self, n, nonlinearity, summed=False):
        super().__init__()
        self.embedding = nn.Embedding(n, 8)
        self.summed = summed
        self.nonlinearity = nonlinearity
        self.first, self.second = nn.Linear(8 if summed else 16, 20), nn.Linear(20, 12)
        self.dropout = nn.Dropout(0.5)
        self.output = nn.Linear(12, n)

    def forward(self, tokens):
        return self.layers(self.embedding(tokens))[-1]

    def layers(self, embedded):
        first = self.first(embedded.sum(dim=1) if self.summed else embedded.flatten(1))
        second = self.second(self.dropout(self.nonlinearity(first.clone())))
        return first, second, self.output(self.nonlinearity(second.clone()))


class Encoder(nn.Module):
    """PyTorch's own transformer layer, which takes the sequence first unless it is told otherwise."""

    def __init__(self, n, batch_first):
        super().__init__()
        self.tokens = nn.Embedding(n + 1, 16)
        self.positions = nn.Embedding(3, 16)
        self.batch_first = batch_first
        self.layer = nn.TransformerEncoderLayer(16, 2, 24, batch_first=batch_first)
        self.output = nn.Linear(16, n + 1)

    def forward(self, tokens):
        x = self.tokens(tokens) + self.positions(torch.arange(3))
        return self.output(self.layer(x if self.batch_first else x.transpose(0, 1)))


class Nanda(nn.Module):
    """One causal block, with the names and shapes of Nanda et al.'s checkpoints."""

    def __init__(self, n, width=16, heads=2, neurons=24):
        super().__init__()

        def weights(**shapes):
            return nn.ParameterDict({name: torch.randn(shape) / 3 for name, shape in shapes.items()})

        head = (heads, width // heads, width)
        self.embed, self.pos_embed = weights(W_E=(width, n + 1)), weights(W_pos=(3, width))
        attn = weights(W_Q=head, W_K=head, W_V=head, W_O=(width, width))
        attn.register_buffer("mask", torch.ones(3, 3).tril())
        mlp = weights(W_in=(neurons, width), b_in=neurons, W_out=(width, neurons), b_out=width)
        self.blocks = nn.ModuleList([nn.ModuleDict({"attn": attn, "mlp": mlp})])
        self.unembed = weights(W_U=(width, n + 1))

    def forward(self, tokens):
        attn, mlp = self.blocks[0].attn, self.blocks[0].mlp
        x = self.embed.W_E[:, tokens].permute(1, 2, 0) + self.pos_embed.W_pos
        q, k, v = (x[:, None] @ attn[name].mT for name in ("W_Q", "W_K", "W_V"))
        read = nn.functional.scaled_dot_product_attention(q, k, v, attn_mask=attn.mask > 0)
        x = x + read.transpose(1, 2).flatten(2) @ attn.W_O.T
        x = x + torch.relu(x @ mlp.W_in.T + mlp.b_in) @ mlp.W_out.T + mlp.b_out
        return x @ self.unembed.W_U


def lens(n, **config):
    """A real TransformerLens model, with every bias and norm moved off its start."""
    import transformer_lens

    sizes = {"n_layers": 1, "d_model": 16, "d_head": 4, "n_heads": 2, "d_mlp": 24, "n_ctx": 3}
    defaults = {
        "d_vocab": n + 1,
        "d_vocab_out": n,
        "act_fn": "relu",
        "normalization_type": None,
        "device": "cpu",
    }
    if "HookedTransformer" in getattr(transformer_lens, "__all__", vars(transformer_lens)):
        model = transformer_lens.HookedTransformer(sizes | defaults | config)
    else:
        from transformer_lens.config import TransformerBridgeConfig
        from transformer_lens.model_bridge import TransformerBridge

        model = TransformerBridge.boot_native(TransformerBridgeConfig(**sizes | defaults | config))
    for weight in model.parameters():
        weight.data += torch.randn_like(weight) / 4
    return model

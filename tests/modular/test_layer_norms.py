"""The architectures with layer norms, against the same networks in PyTorch."""

import jax
import numpy as np
import pytest
from random_networks import random_network

from arithmoscope.modular.models.decoder import sinusoid
from arithmoscope.modular.models.network import on_grid
from arithmoscope.modular.settings.model import ModelSettings

N, WIDTH, NEURONS, HEADS = 5, 8, 12, 2


def normed(kind, **changes):
    sizes = {"modulus": N, "embedding_width": WIDTH, "hidden_width": NEURONS, "heads": HEADS}
    return random_network(ModelSettings(kind, layer_norm=True, **sizes, **changes))


def torch_block(torch, attention, hidden, output, norms, norm_first):
    block = torch.nn.TransformerEncoderLayer(
        WIDTH, HEADS, NEURONS, 0, batch_first=True, norm_first=norm_first
    )
    weights = {
        "self_attn.in_proj_weight": np.hstack([attention.query, attention.key, attention.value]).T,
        "self_attn.in_proj_bias": np.zeros(3 * WIDTH, "f"),
        "self_attn.out_proj.weight": attention.output.T,
        "self_attn.out_proj.bias": np.zeros(WIDTH, "f"),
    }
    for index, (layer, norm) in enumerate(zip((hidden, output), norms, strict=True), start=1):
        weights |= {f"linear{index}.weight": layer.weight.T, f"linear{index}.bias": layer.bias}
        weights |= {f"norm{index}.weight": norm.scale, f"norm{index}.bias": norm.bias}
    block.load_state_dict({name: torch.tensor(weight) for name, weight in weights.items()})
    return block


def test_the_decoder_is_pytorchs_causal_stack_with_norms_after_each_sum():
    torch = pytest.importorskip("torch")
    network = normed("decoder", depth=2)
    table = np.vstack([network.embedding, network.signs])
    tokens = [[a, N, b, N + 1] for a in range(N) for b in range(N)]
    x = torch.tensor(table[tokens] + [sinusoid(position, WIDTH) for position in range(4)])
    mask = torch.nn.Transformer.generate_square_subsequent_mask(4)
    for block in network.blocks:
        x = torch_block(torch, block.attention, block.hidden, block.output, block.norms, False)(x, mask)
    expected = x[:, -1].detach().numpy() @ network.unembedding
    np.testing.assert_allclose(on_grid(network).logits.reshape(-1, N), expected, atol=1e-4)


def test_the_attention_model_is_pytorchs_block_with_norms_first():
    torch = pytest.importorskip("torch")
    network = normed("attention")
    x = torch.tensor(network.embedding[np.indices((N, N)).reshape(2, -1).T] + network.positions)
    x = torch_block(torch, network.attention, *network.hidden, network.output, network.norms[:2], True)(x)
    final = network.norms[2]
    x = torch.nn.functional.layer_norm(x[:, -1], [WIDTH], torch.tensor(final.scale), torch.tensor(final.bias))
    expected = x.detach().numpy() @ network.unembedding
    np.testing.assert_allclose(on_grid(network).logits.reshape(-1, N), expected, atol=1e-4)


def test_an_mlp_normalises_each_layer_before_its_nonlinearity():
    network = normed("mlp_concat", depth=2)
    for layer, norm in zip(on_grid(network).pre, network.norms, strict=True):
        standard = (layer - norm.bias) / norm.scale
        np.testing.assert_allclose([standard.mean(axis=-1), standard.std(axis=-1) - 1], 0, atol=2e-3)


def test_the_positions_are_sines_and_cosines_in_turn():
    assert sinusoid(3, 4) == pytest.approx([np.sin(3), np.cos(3), np.sin(0.03), np.cos(0.03)])


@pytest.mark.parametrize("kind", ["attention", "decoder"])
def test_the_readout_is_what_the_neurons_add_up_to_a_factor_for_each_pair(kind):
    network = normed(kind)
    last = network.blocks[0] if kind == "decoder" else network
    norm, written = last.norms[-1], np.random.default_rng(0).normal(size=NEURONS).astype("f")
    added = (jax.jit(norm.__call__)(written @ last.output.weight) - norm.bias) @ network.unembedding
    ratios = added / (written @ network.readout())
    np.testing.assert_allclose(ratios, ratios[0], rtol=1e-3)

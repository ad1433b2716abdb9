import json
from pathlib import Path

import numpy as np
import pytest
import scipy.special
from torch_files import save

from arithmoscope.errors import UserError
from arithmoscope.measures.irrelevance import distance_irrelevance
from arithmoscope.modular.models import zhong
from arithmoscope.modular.models.gradients import gradient_symmetricity
from arithmoscope.modular.models.network import on_grid

PUBLISHED = Path(__file__).parents[3] / "shared/data/clock-and-pizza"
IDS = ["p99zdpze5l", "l8k1hzciux", "2fsoiei4o2", "dy65ktpiij", "n9n7h3p965", "7r4zst7evs", "amw6ox6bzn"]
N, WIDTH, HEADS, NEURONS = 5, 10, 4, 12  # the heads do not divide the width, as in one published checkpoint
ACTIVATIONS = {"ReLU": lambda x: x.clip(min=0), "GeLU": lambda x: x * scipy.special.ndtr(x), "Tanh": np.tanh}


@pytest.mark.skipif(not PUBLISHED.is_dir(), reason="Zhong's checkpoints are not in ../shared")
@pytest.mark.parametrize("name", IDS)
def test_a_published_checkpoint_gives_its_authors_logits_and_metrics(name):
    network = zhong.load(PUBLISHED / f"model_{name}.pt")
    logits, reference = on_grid(network).logits, np.load(PUBLISHED / f"logits_{name}.npy")
    assert abs(logits - reference).max() < 1e-4 * abs(reference).max()
    expected = json.loads((PUBLISHED / "expected.json").read_text())[name]
    assert distance_irrelevance(logits)._asdict() == pytest.approx(expected["distance_irrelevance"], abs=1e-4)
    avg, std, _ = gradient_symmetricity(network)
    assert {"avg": avg, "std": std} == pytest.approx(expected["gradient_symmetricity"], abs=1e-4)


def random_weights(shapes):
    rng = np.random.default_rng(0)
    return {name: rng.normal(0, 0.4, shape).astype(np.float32) for name, shape in shapes.items()}


def transformer(**changes):
    config = {"C": N, "n_heads": HEADS, "n_layers": 1, "act_fn": "ReLU", "attn_coeff": 1} | changes
    vocabulary = N + N * config.get("diff_vocab", 0) + config.get("eqn_sign", 0)
    shapes = {"embed.W_E": (WIDTH, vocabulary), "unembed.W_U": (WIDTH, vocabulary)}
    shapes["pos_embed.W_pos"] = (2 + config.get("eqn_sign", 0), WIDTH)
    block = {f"attn.W_{part}": (HEADS, WIDTH // HEADS, WIDTH) for part in "QKV"}
    block |= {"attn.W_O": (WIDTH, WIDTH // HEADS * HEADS), "attn.mask": (2, 2)}
    block |= {
        "mlp.W_in": (NEURONS, WIDTH),
        "mlp.b_in": NEURONS,
        "mlp.W_out": (WIDTH, NEURONS),
        "mlp.b_out": WIDTH,
    }
    shapes |= {
        f"blocks.{i}.{name}": shape for i in range(config["n_layers"]) for name, shape in block.items()
    }
    return config, random_weights(shapes)


def run_transformer(config, weights, a, b):
    tokens = [a, b + N if config.get("diff_vocab") else b]
    if config.get("eqn_sign"):
        tokens.append(-1)
    x = weights["embed.W_E"][:, tokens].T + weights["pos_embed.W_pos"]
    rate = config["attn_coeff"]
    pre = []
    for i in range(config["n_layers"]):
        w = {name.split(".")[-1]: value for name, value in weights.items() if name.startswith(f"blocks.{i}.")}
        heads = []
        for w_q, w_k, w_v in zip(w["W_Q"], w["W_K"], w["W_V"], strict=True):
            softmax = scipy.special.softmax((x @ w_q.T) @ (x @ w_k.T).T / np.sqrt(WIDTH // HEADS), axis=1)
            heads.append((rate * softmax + 1 - rate) @ x @ w_v.T)
        x = x + np.hstack(heads) @ w["W_O"].T
        before = x @ w["W_in"].T + w["b_in"]
        x = x + ACTIVATIONS[config["act_fn"]](before) @ w["W_out"].T + w["b_out"]
        pre.append(before[-1])
    return pre, (x[-1] @ weights["unembed.W_U"])[:N], w["W_out"].T @ weights["unembed.W_U"][:, :N]


def mlp(kind):
    tables = ["embed1", "embed2"] if kind == "X" else ["embed"]
    shapes = {f"{table}.weight": (N, WIDTH) for table in tables} | {"unembed.weight": (N, NEURONS)}
    shapes |= {"l1.weight": (NEURONS, 2 * WIDTH if kind == "D" else WIDTH), "l1.bias": NEURONS}
    if kind in "BC":
        shapes |= {"l2.weight": (NEURONS, NEURONS), "l2.bias": NEURONS}
    return {"C": N, "model_type": kind}, random_weights(shapes)


def run_mlp(config, weights, a, b):
    def linear(name, x):
        return weights[f"{name}.weight"] @ x + weights[f"{name}.bias"]

    kind = config["model_type"]
    e_a = weights["embed1.weight" if kind == "X" else "embed.weight"][a]
    e_b = weights["embed2.weight" if kind == "X" else "embed.weight"][b]
    if kind == "C":
        pre = [linear("l1", e_a) + linear("l1", e_b)]
    else:
        pre = [linear("l1", np.append(e_a, e_b) if kind == "D" else e_a + e_b)]
    if kind in "BC":
        pre.append(linear("l2", pre[0].clip(min=0)))
    return pre, weights["unembed.weight"] @ pre[-1].clip(min=0), weights["unembed.weight"].T


def write(folder, config, weights):
    (folder / "config_x.json").write_text(json.dumps(config))
    return save(folder / "model_x.pt", weights)


@pytest.mark.parametrize(
    ("checkpoint", "run"),
    [
        (transformer(diff_vocab=1, attn_coeff=0), run_transformer),
        (transformer(eqn_sign=True, act_fn="Tanh", attn_coeff=0.3), run_transformer),
        (transformer(diff_vocab=True, eqn_sign=1, act_fn="GeLU", n_layers=3), run_transformer),
        *[(mlp(kind), run_mlp) for kind in "ABCDX"],
    ],
)
def test_each_variant_agrees_with_a_numpy_reading_of_the_format(tmp_path, checkpoint, run):
    network = zhong.load(write(tmp_path, *checkpoint))
    grid = on_grid(network)
    for a, b in np.ndindex(N, N):
        pre, logits, readout = run(*checkpoint, a, b)
        np.testing.assert_allclose([layer[a, b] for layer in grid.pre], pre, atol=2e-4)
        np.testing.assert_allclose(grid.logits[a, b], logits, atol=2e-4)
    np.testing.assert_allclose(network.readout(), readout, atol=1e-5)


def test_funcs_is_never_evaluated(tmp_path):
    funcs = f"open({str(tmp_path / 'ran')!r}, 'w')"
    assert zhong.load(write(tmp_path, *transformer(funcs=funcs))).modulus == N
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("config_changes", "weight_changes", "message"),
    [
        ({"act_fn": "SiLU"}, {}, "act_fn must be one of ReLU, GeLU, Tanh"),
        ({"attn_coeff": 2}, {}, "attn_coeff must be from 0 to 1"),
        ({"C": "5"}, {}, "C must be a whole number"),
        ({"eqn_sign": "no"}, {}, "eqn_sign must be true or false"),
        ({"diff_vocab": 1}, {}, "embed.W_E has 5 entries; its config calls for 10"),
        ({"n_layers": 3}, {}, "no tensor blocks.2.attn.W_Q"),
        ({"n_layers": 1}, {}, "no place for: blocks.1"),
        ({"n_heads": 2}, {}, r"W_Q has shape \(4, 2, 10\)"),
        ({}, {"blocks.0.mlp.b_in": np.full(NEURONS, np.nan)}, "b_in holds values that are not finite"),
    ],
)
def test_a_config_and_weights_that_disagree_are_refused(tmp_path, config_changes, weight_changes, message):
    config, weights = transformer(n_layers=2)
    with pytest.raises(UserError, match=message):
        zhong.load(write(tmp_path, config | config_changes, weights | weight_changes))


@pytest.mark.parametrize(
    ("text", "message"),
    [(None, "needs its config"), ("{", "not JSON"), ("[]", "JSON object"), ("{}", "neither")],
)
def test_a_missing_or_foreign_config_is_refused(tmp_path, text, message):
    if text is not None:
        (tmp_path / "config_x.json").write_text(text)
    with pytest.raises(UserError, match=message):
        zhong.load(save(tmp_path / "model_x.pt", mlp("A")[1]))


def test_a_file_without_a_state_dict_is_refused(tmp_path):
    with pytest.raises(UserError, match="not a state dict"):
        zhong.load(write(tmp_path, mlp("A")[0], np.zeros(3)))

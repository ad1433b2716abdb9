"""Live PyTorch, TransformerLens and Equinox models, against what each library itself computes."""

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
import pytest

import arithmoscope
from arithmoscope.adapters.token_formats import parse_tokens
from arithmoscope.errors import UserError

torch = pytest.importorskip("torch", reason="run `make .venv/frameworks-ready`")
from torch_models import MLP, Encoder, Gromov, Nanda, lens, pairs  # noqa: E402

N, nn = 11, torch.nn


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def same(actual, expected, tolerance=1e-4):
    expected = np.asarray(expected.detach() if hasattr(expected, "detach") else expected)
    np.testing.assert_allclose(actual, expected.reshape(actual.shape), atol=tolerance, rtol=tolerance)


@pytest.mark.parametrize(("tied", "form"), [(False, "torus"), (True, "disc")])
def test_a_network_known_by_construction_needs_no_option(tied, form):
    described = arithmoscope.as_json(arithmoscope.inspect(Gromov(N, tied=tied)))
    assert described["task"] == {"name": "a+b mod 11", "order": N, "source": "recognised"}
    assert (described["accuracy"], described["verdict"]["form"]) == (1, form)
    assert {harmonic["name"] for harmonic in described["logits"]["harmonics"][:2]} == {"2", "5"}


@pytest.mark.parametrize(
    "nonlinearity",
    [
        nn.ReLU(),
        nn.ReLU(inplace=True),
        nn.GELU(),
        torch.relu,
        torch.Tensor.relu_,
        nn.functional.silu,
        torch.square,
        torch.tanh,
        lambda x: x * x,
        lambda x: x * torch.sigmoid(x),
        lambda x: 0.5 * x * (1 + torch.tanh(0.8 * (x + 0.044715 * x**3))),
    ],
)
def test_the_layers_readout_and_embeddings_are_found(nonlinearity):
    model = MLP(N, nonlinearity)
    recording = arithmoscope.record(model)
    *pre, logits = model.eval().layers(model.embedding(pairs(N)))
    assert len(recording.pre) == 2
    for actual, expected in zip((*recording.pre, recording.logits), (*pre, logits), strict=True):
        same(actual, expected)
    same(recording.post[1], nonlinearity(pre[1].clone()))
    same(recording.readout, model.output.weight.T)
    for table in recording.embeddings:
        same(table, model.embedding.weight)


@pytest.mark.parametrize("summed", [True, False])
def test_gradient_cosines_are_those_of_autograd(summed):
    model = MLP(N, nn.GELU(), summed).eval()
    cosines = arithmoscope.record(model, modulus=N).gradient_cosines
    by_operand = torch.func.jacrev(lambda e: model.layers(e[None])[-1][0])(model.embedding.weight[[3, 7]])
    same(cosines[3, 7], torch.cosine_similarity(*by_operand.unbind(1), eps=0))
    assert (cosines.min() > 0.999) == summed


def test_the_model_and_the_random_state_are_left_as_they_were():
    model = MLP(N, nn.ReLU())
    model.second.eval()
    state = torch.get_rng_state()
    modes = [module.training for module in model.modules()]
    with torch.inference_mode():
        assert arithmoscope.record(model).gradient_cosines is not None
    assert [module.training for module in model.modules()] == modes
    assert torch.equal(torch.get_rng_state(), state)
    assert not any(module._forward_hooks or module._forward_pre_hooks for module in model.modules())
    assert all(weight.grad is None for weight in model.parameters())


@pytest.mark.parametrize(
    "wrap",
    [
        nn.DataParallel,
        lambda model: torch.compile(model, backend="eager"),
        lambda model: model.double().requires_grad_(False),
    ],
)
def test_wrappers_and_types_change_nothing(wrap):
    model = MLP(N, nn.ReLU())
    plain, wrapped = arithmoscope.record(model), arithmoscope.record(wrap(model))
    for name in ("logits", "readout"):
        same(getattr(wrapped, name), getattr(plain, name))


@pytest.mark.parametrize("batch_first", [True, False])
def test_pytorchs_own_transformer_layer(batch_first):
    model, seen = Encoder(N, batch_first).eval(), []
    recording = arithmoscope.record(model, task="a+b mod 11")
    model.layer.linear1.register_forward_hook(lambda *call: seen.append(call[2]))
    logits = model(pairs(N, N))
    same(recording.logits, logits.select(int(batch_first), -1)[:, :N])
    same(recording.pre[0], seen[0].select(int(batch_first), -1))
    assert recording.readout is None  # a layer norm follows the neurons
    assert "[a b 11]" in recording.notes[0]


def test_nandas_model():
    model = Nanda(N)
    recording = arithmoscope.record(model)
    same(recording.logits, model(pairs(N, N))[:, -1, :N])
    same(recording.embeddings[1], model.embed.W_E.T[:N])
    same(recording.readout, (model.blocks[0].mlp.W_out.T @ model.unembed.W_U)[:, :N])


@pytest.mark.parametrize("config", [{}, {"n_layers": 2, "act_fn": "gelu_new", "normalization_type": "LN"}])
def test_transformer_lens(config):
    model = lens(N, **config)
    recording = arithmoscope.record(model, task="a+b mod 11")
    logits, cache = model.run_with_cache(pairs(N, N))
    same(recording.logits, logits[:, -1])
    assert len(recording.pre) == model.cfg.n_layers
    for depth, (pre, post) in enumerate(zip(recording.pre, recording.post, strict=True)):
        same(pre, cache["pre", depth][:, -1])
        same(post, cache["post", depth][:, -1])
    same(recording.embeddings[0], model.W_E[:N])
    assert recording.gradient_cosines.shape == (N, N, N)
    if not config:
        same(recording.readout, model.W_out[0] @ model.W_U)


def test_tokens_say_how_a_pair_is_written():
    model = lens(N, d_vocab=N + 2, d_vocab_out=N + 2, n_ctx=5)
    a, b = pairs(N).T + 2
    expected = model(torch.stack([0 * a, a, 0 * a + 1, b], dim=1))[:, -1, 2:]
    same(arithmoscope.record(model, tokens="0 a+2 1 b+2", modulus=N).logits, expected)

    def write(a, b):
        return torch.stack([0 * a, a + 2, 0 * a + 1, b + 2], dim=1)

    same(arithmoscope.record(model, tokens=write, modulus=N, first_class=2).logits, expected)


@pytest.mark.parametrize(
    ("make", "options", "message"),
    [
        (lambda: lens(N, d_vocab=N + 5, n_ctx=6), {"modulus": N}, "more than one way.*tokens="),
        (lambda: MLP(N, nn.ReLU()), {"task": "a+b mod 13"}, "knows only 11 tokens"),
        (lambda: MLP(N, nn.ReLU()), {"tokens": "a ="}, "must have a and b once each"),
        (lambda: MLP(N, nn.ReLU()), {"layers": "hiden"}, "no module named hiden"),
        (lambda: MLP(N, lambda x: x.relu() * torch.nan), {}, "hold NaN"),
        (lambda: MLP, {}, "is a class"),
        (lambda: nn.Conv2d(3, 3, 3), {"modulus": N}, "does not run on these pairs"),
    ],
)
def test_what_cannot_be_settled_is_refused(make, options, message):
    with pytest.raises(UserError, match=message):
        arithmoscope.record(make(), **options)


class Wrapped(nn.Module):
    def __init__(self, inner, call):
        super().__init__()
        self.inner, self.call = inner, call

    def forward(self, x):
        return self.call(self.inner, x)


def test_norms_and_caps_are_no_layers():
    def call(mlp, tokens):
        x = mlp.embedding(tokens).flatten(1)
        hidden = mlp.first(x * x.pow(2).mean(dim=1, keepdim=True).rsqrt()) ** 2
        return None, 30 * torch.tanh(mlp.output(mlp.second(hidden)) / 30)

    assert [layer.shape[-1] for layer in arithmoscope.record(Wrapped(MLP(N, None), call)).pre] == [20]


def test_probabilities_are_not_taken_for_logits():
    model = Gromov(N, phases=3)
    plain, squashed = (
        arithmoscope.inspect(variant)
        for variant in (model, Wrapped(model, lambda inner, x: inner(x).softmax(1)))
    )
    same(squashed.logit_similarity.values, plain.logit_similarity.values)
    same(squashed.distance_irrelevance.values, plain.distance_irrelevance.values)
    assert "before the model's final softmax" in squashed.notes


@pytest.mark.parametrize(
    ("text", "vocabulary"), [("a+2 1 b+2 0", N + 2), ("n a b", N + 1), ("a n+1 b n", N + 2)]
)
@pytest.mark.parametrize("task", [None, "a+b mod 11"])
def test_a_model_that_solves_the_task_shows_its_tokens(text, vocabulary, task):
    written = parse_tokens(text, N)
    places = [[operand for operand, _ in written.positions].index(name) for name in "ab"]
    fixed = {at: token for at, (operand, token) in enumerate(written.positions) if not operand}

    def call(inner, tokens):
        right = (tokens[:, [*fixed]] == torch.tensor([*fixed.values()])).all(dim=1, keepdim=True)
        return inner["adder"](inner["table"](tokens[:, places]).flatten(1) * right)

    table = torch.eye(vocabulary)[:, written.offset("a") :][:, :N]
    model = Wrapped(nn.ModuleDict({"table": nn.Embedding.from_pretrained(table), "adder": Gromov(N)}), call)
    recording = arithmoscope.record(model, task=task)
    assert (recording.task.accuracy(recording.logits), recording.settled["tokens"]) == (1, str(written))
    assert recording.warnings == ()


def test_tokens_that_are_only_a_guess_are_called_that():
    assert "are a guess" in arithmoscope.record(Nanda(N)).warnings[0]
    assert arithmoscope.record(Nanda(N), tokens="a b =").warnings == ()


def test_one_hot_inputs_in_every_form():
    model = Gromov(N)
    inside = Wrapped(model, lambda inner, x: inner(nn.functional.one_hot(x, N).flatten(1).float()))
    bare = Wrapped(
        nn.ParameterList([model.hidden.weight.T, model.output.weight.T]), lambda w, x: (x @ w[0]) ** 2 @ w[1]
    )
    mlp = eqx.nn.MLP(2 * N, N, 72, 1, jnp.square, use_bias=False, use_final_bias=False, key=jax.random.key(0))
    weights = [jnp.asarray(weight.detach().numpy()) for weight in model.parameters()]
    mlp = eqx.tree_at(lambda network: [layer.weight for layer in network.layers], mlp, weights)
    for other in (inside, bare, mlp, model.forward):
        same(arithmoscope.record(other, task="a+b mod 11").pre[0], arithmoscope.record(model).pre[0])


class Tokens(eqx.Module):
    embedding: eqx.nn.Embedding
    mlp: eqx.nn.MLP
    dropout: eqx.nn.Dropout

    def __call__(self, tokens, *, key=None):
        return self.mlp(self.dropout(jax.vmap(self.embedding)(tokens).ravel(), key=key))


class Apart(Tokens):
    def __call__(self, a, b):
        return self.mlp(jnp.concatenate([self.embedding(a), self.embedding(b)]))


@pytest.mark.parametrize("kind", [Tokens, Apart])
@pytest.mark.parametrize("nonlinearity", [jax.nn.relu, jax.nn.gelu, jax.nn.silu, jnp.square])
def test_any_equinox_network(kind, nonlinearity):
    key = jax.random.key(0)
    mlp = eqx.nn.MLP(16, N, 20, 2, nonlinearity, key=key)
    model = kind(eqx.nn.Embedding(N, 8, key=key), mlp, eqx.nn.Dropout(0.5))
    recording, embedded = arithmoscope.record(model), model.embedding.weight[jnp.array([3, 7])].ravel()
    first = mlp.layers[0](embedded)
    same(np.stack(recording.pre)[:, 3, 7], jnp.stack([first, mlp.layers[1](nonlinearity(first))]))
    same(recording.logits[3, 7], mlp(embedded))
    same(recording.readout, mlp.layers[-1].weight.T)
    same(recording.embeddings[1], model.embedding.weight)
    g_a, g_b = np.split(np.asarray(jax.jacrev(mlp)(embedded)), 2, axis=1)
    same(
        recording.gradient_cosines[3, 7],
        (g_a * g_b).sum(1) / np.linalg.norm(g_a, axis=1) / np.linalg.norm(g_b, axis=1),
    )

"""`wrap` on PyTorch models: edits against plain PyTorch, and the models that must not be misread."""

from functools import partial

import numpy as np
import pytest

import arithmoscope
from arithmoscope import UserError

torch = pytest.importorskip("torch", reason="run `make .venv/frameworks-ready`")
from torch_models import MLP, Gromov, Nanda, pairs  # noqa: E402

N, TASK, nn = 11, "a+b mod 11", torch.nn


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def same(actual, expected):
    np.testing.assert_allclose(actual, expected.detach().numpy().reshape(actual.shape), atol=1e-4, rtol=1e-4)


def test_edits_are_applied_in_order_and_leave_the_model_as_it_was():
    network = MLP(N, nn.ReLU(inplace=True)).eval()
    model = arithmoscope.wrap(network)
    intact = model.run().logits.copy()

    def in_place(values):
        values[..., :5] = 1

    edited = model.run(
        {"activation 2": lambda values: 2 * values, "layer 1": in_place, "logits": np.negative}
    )
    first = network.layers(network.embedding(pairs(N)))[0].index_fill(1, torch.arange(5), 1)
    second = network.second(first.relu())
    same(edited.pre[0], first)
    same(edited.pre[1], second)
    same(edited.logits, -network.output(2 * second.relu()))
    np.testing.assert_array_equal(model.read("logits"), intact)


def test_changes_in_place_reach_every_view_and_a_layers_edit_spares_the_skip():
    table, weight, output = torch.randn(N, 12), torch.randn(12, 12), torch.randn(24, N)

    def forward(tokens, edit=lambda values: values):
        stream = torch.zeros(len(tokens), 24)
        half = stream[:, :12]
        stream[:, :12] = table[tokens].sum(1)
        stream[:, 12:] += edit(half).relu() @ weight
        half *= 2
        return stream @ output

    model = arithmoscope.wrap(forward, task=TASK, tokens="a b")
    same(model.read("logits", {"layer 1": lambda values: -values}), forward(pairs(N), torch.neg))


@pytest.mark.parametrize("edits", [{"layer 9": np.negative}, {"layer 1": lambda values: values[0, :3]}])
def test_a_wrong_edit_is_named(edits):
    with pytest.raises(UserError, match=r"did you mean layer|site has shape \(11, 11, 20\)"):
        arithmoscope.wrap(MLP(N, nn.ReLU())).run(edits)
    with pytest.raises(UserError, match="cannot be run"):
        arithmoscope.wrap(np.ones((N, N, 4)))


def compiled_in_place(model):
    model.compile(backend="eager")
    return model


@pytest.mark.parametrize(
    "wrapper",
    [
        lambda model: lambda tokens: model(tokens),
        lambda model: partial(lambda scale, tokens: scale * model(tokens), 1),
        lambda model: lambda a, b: {"logits": model(torch.stack([a, b], dim=1))},
        lambda model: lambda tokens: model(tokens).log_softmax(-1),
        lambda model: (lambda held: lambda tokens: held["model"](tokens))({"model": model}),
        compiled_in_place,
    ],
)
def test_any_callable_round_a_module_is_read_as_the_module_without_its_dropout(wrapper):
    network = MLP(N, nn.GELU())
    plain, wrapped = arithmoscope.record(network), arithmoscope.record(wrapper(network))
    for name in ("logits", "readout", "gradient_cosines"):
        np.testing.assert_allclose(getattr(wrapped, name), getattr(plain, name), atol=1e-4)
    assert network.dropout.training


class Recurrent(nn.Module):
    def __init__(self):
        super().__init__()
        self.table, self.lstm, self.output = nn.Embedding(N, 8), nn.LSTM(8, 16), nn.Linear(16, N)

    def forward(self, tokens):
        return self.output(self.lstm(self.table(tokens.T))[0][-1])


def test_an_lstm_has_its_accuracy_and_a_layer_once_that_is_named():
    network = Recurrent()
    found = arithmoscope.inspect(network, task=TASK)
    assert (found.hidden_layers, "verdict" in found, "logit_similarity" in found) == (0, False, True)
    model = arithmoscope.wrap(network, task=TASK, layers="lstm")
    same(model.read("layer 1"), network.lstm(network.table(pairs(N).T))[0][-1])
    same(model.read("logits", {"layer 1": np.zeros(16)})[3, 4], network.output.bias)


@pytest.mark.parametrize("networks", [2, 3, 5])
@pytest.mark.parametrize("shared_table", [True, False])
def test_networks_along_an_axis_are_refused_until_one_is_chosen(networks, shared_table):
    tables, first, second = (
        torch.randn(networks, N, 10),
        torch.randn(networks, 10, 20),
        torch.randn(networks, 20, N),
    )

    def forward(tokens):
        embedded = (tables[:1] if shared_table else tables).transpose(0, 1)[tokens].sum(1).transpose(0, 1)
        return ((embedded @ first).relu() @ second).transpose(0, 1)

    with pytest.raises(UserError, match=r"several networks.*position=0"):
        arithmoscope.wrap(forward, task=TASK)
    model = arithmoscope.wrap(forward, task=TASK, position=1)
    same(model.read("logits"), forward(pairs(N))[:, 1])
    same(model.read("layer 1"), tables[0 if shared_table else 1][pairs(N)].sum(1) @ first[1])


@pytest.mark.parametrize("merge", [lambda x: x, lambda x: x.transpose(0, 1)], ids=["by pair", "by position"])
def test_positions_that_are_merged_with_the_pairs(merge):
    table, first, second = torch.randn(N, 10), torch.randn(10, 20), torch.randn(20, N)

    def forward(tokens):
        stream = merge(table[tokens].cumsum(1))
        return merge(((stream.flatten(0, 1) @ first).relu() @ second).unflatten(0, stream.shape[:2]))

    same(arithmoscope.record(forward, task=TASK).pre[0], table[pairs(N)].sum(1) @ first)


def test_a_model_that_leaves_pytorch_is_measured_and_not_edited():
    network = Gromov(N)

    def forward(one_hot):
        hidden = network.hidden(one_hot) ** 2
        return network.output(hidden + torch.tensor(hidden.detach().numpy()))

    described = arithmoscope.as_json(arithmoscope.inspect(forward, task=TASK))
    assert (described["accuracy"], described["verdict"]["form"], described["verdict"]["verified"]) == (
        1,
        "torus",
        None,
    )
    with pytest.raises(UserError, match="cannot be edited"):
        arithmoscope.wrap(forward, task=TASK).run({"layer 1": np.negative})


def test_nothing_out_of_range_is_ever_looked_up():
    from torch.utils._python_dispatch import TorchDispatchMode

    class Watched(TorchDispatchMode):
        def __torch_dispatch__(self, func, types, args=(), kwargs=None):
            if func is torch.ops.aten.embedding.default:
                lookups.append(int(args[1].max()) < len(args[0]))
            return func(*args, **(kwargs or {}))

    lookups, table, places, output = [], nn.Embedding(N + 3, 12), nn.Embedding(3, 12), nn.Linear(12, N)

    def forward(tokens):
        return output((table(tokens + 1) + places(torch.arange(tokens.shape[1]) + 1)).sum(1).relu())

    with Watched():
        assert arithmoscope.record(forward, task=TASK).settled["tokens"] == "a b"
        with pytest.raises(UserError, match="knows only 13 tokens"):
            arithmoscope.record(forward, task="a+b mod 11", tokens="a+3 b+3")
        with pytest.raises(UserError, match="would look up entry 14 of 14"):
            arithmoscope.record(forward, task=TASK, tokens=lambda a, b: torch.stack([a, b + 3], 1))
    assert lookups
    assert all(lookups)


def test_the_readings_that_are_printed_can_be_given_back():
    network = Nanda(N)
    first = arithmoscope.record(network)
    printed = first.notes[0].removeprefix("A pair is the tokens ").partition(",")[0]
    again = arithmoscope.record(network, tokens=printed, task=f"{first.task.name} ({first.task_source})")
    np.testing.assert_array_equal(again.logits, first.logits)


def test_a_recorder_keeps_no_step_that_it_read_with_other_tokens():
    adder, table = Gromov(N), torch.eye(N + 1)[:, 1:]
    knows = [0.0]

    def forward(tokens):
        return knows[0] * adder(table[tokens[:, :2]].flatten(1)) + 0 * tokens[:, 2:3]

    recorder = arithmoscope.Recorder(forward, TASK)
    recorder(0)
    knows[0] = 1.0
    recorder(1)
    run = arithmoscope.track(recorder)
    assert (run.step.values.tolist(), run.accuracy.values.tolist()) == ([1], [1])
    assert "give the recorder tokens='a+1 b+1 0'" in run.warnings

import pickle

import ml_dtypes
import numpy as np
import pytest
import safetensors.numpy
import torch_files
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import erf

from arithmoscope.adapters.saved import files
from arithmoscope.adapters.sources import record
from arithmoscope.errors import UserError
from arithmoscope.measures.planted import clock_neurons, simple_neurons

N, M = 13, 30


def layer(n=N, m=M, frequency=2):
    left, right = np.random.default_rng(m).uniform(0, 2 * np.pi, (2, m))
    return simple_neurons(n, frequency, left, right).astype(np.float32)


def right_logits(n=N):
    return clock_neurons(n, 1, -2 * np.pi * np.arange(n) / n).astype(np.float32)


def at_last_position(grid):
    """As TransformerLens holds it: the first position has seen only a."""
    first = np.broadcast_to(grid[:, :1], grid.shape)
    return np.stack([first, grid + 1, grid], axis=2).reshape(len(grid) ** 2, 3, -1)


PRE, LOGITS = layer(), right_logits()
FLAT = PRE.reshape(N * N, M)
TOKENS = np.stack([*np.divmod(np.arange(N * N), N), np.full(N * N, N)], axis=1)


def refusal(source, **options):
    with pytest.raises(UserError) as caught:
        record(source, **options)
    return str(caught.value)


@pytest.mark.parametrize("n", [13, 60, 97, 113])
@pytest.mark.parametrize(
    "saved",
    [
        lambda x: x,
        lambda x: x.reshape(-1, M),
        lambda x: x.reshape(-1, M).T,
        lambda x: x.transpose(2, 0, 1),
        lambda x: x.reshape(1, -1, 1, M),
        at_last_position,
        lambda x: at_last_position(x).reshape(len(x), len(x), 3, M),
    ],
)
def test_the_usual_layouts_need_no_option(saved, n):
    recording = record(saved(layer(n)))
    np.testing.assert_array_equal(recording.pre, [layer(n)])
    assert (recording.modulus, recording.logits, recording.warnings) == (n, None, ())


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.permutations(range(5)), st.integers(2, 9), st.integers(1, 9), st.integers(-3, 2))
def test_any_order_of_axes_works_once_it_is_named(order, n, m, position):
    values = np.random.default_rng(0).normal(size=(2, n, n, 3, m)).astype(np.float32)
    layout = ",".join(np.take(["layer", "a", "b", "position", "neuron"], order))
    recording = record(values.transpose(order), layout=layout, position=position)
    np.testing.assert_array_equal(recording.pre, values[:, :, :, position])


def to_netcdf(path, arrays):
    xr.Dataset({name: (("a", "b", f"{name}_unit"), x) for name, x in arrays.items()}).to_netcdf(path)


def to_torch(path, arrays):
    bits = {name: x.view(np.uint16) if x.dtype == ml_dtypes.bfloat16 else x for name, x in arrays.items()}
    torch_files.save(path, bits)


WRITERS = {
    "npz": lambda path, arrays: np.savez(path, **arrays),
    "safetensors": lambda path, arrays: safetensors.numpy.save_file(arrays, path),
    "pt": to_torch,
    "nc": to_netcdf,
}
TYPES = [np.float16, ml_dtypes.bfloat16, np.float32, np.float64]


@pytest.mark.parametrize(
    ("suffix", "dtype"), [(s, t) for s in WRITERS for t in (TYPES[2:] if s == "nc" else TYPES)]
)
def test_every_format_and_precision_gives_the_layers_in_order(tmp_path, suffix, dtype):
    arrays = {"h10": layer(m=7), "logits": LOGITS, "h2": PRE}
    WRITERS[suffix](
        path := tmp_path / f"mes données.{suffix}", {k: x.astype(dtype) for k, x in arrays.items()}
    )
    model = record(path)
    for actual, name in zip((*model.pre, model.logits), ("h2", "h10", "logits"), strict=True):
        np.testing.assert_array_equal(actual, arrays[name].astype(dtype).astype(np.float32))


def test_logits_may_lie_in_another_file_in_another_order(tmp_path):
    np.save(tmp_path / "pre.npy", FLAT.astype(ml_dtypes.bfloat16))
    np.save(tmp_path / "out.npy", LOGITS.transpose(2, 0, 1))
    model = record(tmp_path / "pre.npy", logits=str(tmp_path / "out.npy"), task="a+b")
    np.testing.assert_array_equal(model.logits, LOGITS)
    np.testing.assert_allclose(model.pre[0], PRE, atol=0.01)


def test_a_whole_transformer_lens_cache_gives_its_mlps_and_drops_the_equals_sign(tmp_path):
    others = [
        "hook_embed",
        "blocks.0.hook_resid_pre",
        "blocks.0.mlp.hook_post",
        "blocks.0.mlp.hook_pre_linear",
    ]
    cache = dict.fromkeys(others, at_last_position(layer(m=8))) | {
        "blocks.0.mlp.hook_pre": at_last_position(PRE)
    }
    logits = at_last_position(np.pad(LOGITS, ((0, 0), (0, 0), (0, 1)), constant_values=-np.inf))
    path = torch_files.save(tmp_path / "cache.pt", {"cache": cache, "logits": logits, "epoch": 3})
    recording = record(path)
    np.testing.assert_array_equal(recording.pre, [PRE])
    np.testing.assert_array_equal(recording.logits, LOGITS)
    assert recording.origins == ("cache.blocks.0.mlp.hook_pre, read as pair,position,neuron, position 2",)
    assert record(path, layers=("*embed", "*hook_pre")).pre[0].shape == (N, N, 8)
    assert "one operand alone" in record(path, position=0).warnings[0]


def test_shuffled_rows_are_put_in_order_by_their_tokens_and_otherwise_noticed():
    rows = np.random.default_rng(0).permutation(N * N)
    for labels in ({"tokens": TOKENS[rows]}, {"a": TOKENS[rows, 0], "b": N + TOKENS[rows, 1]}):
        model = record({"pre": FLAT[rows], "logits": LOGITS.reshape(-1, N)[rows], **labels})
        np.testing.assert_array_equal(model.pre, [PRE])
        np.testing.assert_array_equal(model.logits, LOGITS)
    assert "looks like noise" in record(FLAT[rows]).warnings[0]


def test_named_dimensions_settle_a_cube_and_their_coordinates_its_order():
    cube = xr.DataArray(layer(m=N), dims=("a", "b", "unit"), coords={"a": np.arange(N)})
    recording = record(cube.isel(a=slice(None, None, -1)).transpose("unit", "b", "a"))
    np.testing.assert_array_equal(recording.pre, [cube.values])


@pytest.mark.parametrize("transposed", [False, True])
def test_a_square_number_of_neurons_is_told_from_the_pairs_by_the_values(transposed):
    flat = layer(m=256).reshape(N * N, -1)
    recording = record(flat.T if transposed else flat)
    np.testing.assert_array_equal(recording.pre, [layer(m=256)])
    assert "`modulus`" in recording.warnings[0]
    assert record(flat, modulus=N).warnings == ()


@pytest.mark.parametrize(
    ("values", "word"),
    [(np.maximum(PRE, 0), "post-ReLU"), (PRE * (1 + erf(PRE / 2**0.5)) / 2, "post-GELU")],
)
def test_values_after_the_nonlinearity_get_a_warning(values, word):
    assert word in record(values).warnings[0]


def holed(value):
    return np.where(np.arange(M) == 3, np.float32(value), PRE)


def huge(*shape):
    return np.broadcast_to(np.float32(0), shape)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (layer(m=N), {}, "layout='a,b,neuron' (modulus 13) or layout='neuron,a,b'"),
        (np.stack([FLAT, FLAT]), {}, "layout='layer,pair,neuron' (modulus 13) or layout='position,pair"),
        (np.random.default_rng(0).normal(size=(169, 256)), {}, "is ambiguous"),
        (holed(np.nan), {}, "NaN in 169 of its 5,070 values"),
        (holed(np.inf), {}, "infinite"),
        (PRE.astype(float) * 1e300, {}, "infinite"),
        ({"pre": PRE, "logits": LOGITS * np.nan}, {}, "logits holds NaN"),
        (FLAT[:150], {}, "A partial grid"),
        (PRE[:11], {}, "A partial grid"),
        (layer(m=256).reshape(N * N, -1)[:150], {}, "A partial grid"),
        ({"pre": FLAT[:144], "tokens": TOKENS[:144]}, {}, "144 different pairs"),
        ({"pre": PRE, "logits": right_logits(11)}, {}, "11² = 121"),
        ({"pre": PRE, "logits": LOGITS[..., :5]}, {}, "at least n classes"),
        (PRE, {"modulus": 59}, "59² = 3,481"),
        (PRE, {"layout": "pair,neuron"}, "names 2 axes"),
        (PRE, {"layout": "a,a,neuron"}, "must name each axis once"),
        (at_last_position(PRE), {"position": 3}, "there are 3 positions"),
        ({"pre": PRE}, {"layers": ("post",)}, "no array is named post. The arrays are: pre"),
        ({"pre": PRE}, {"logits": "out"}, "neither a file nor one of the arrays: pre"),
        ({"train_logits": LOGITS, "test_logits": LOGITS}, {}, "Choose one with `logits`"),
        (PRE.astype(int), {}, "no floating-point array"),
        (np.zeros((0, 0, 4)), {}, "A partial grid"),
        (huge(300, 300, 4), {}, "a modulus of 300, past the limit of 257"),
        (huge(59, 59, 10_000), {}, "10,000 neurons in a layer, past the limit of 8,192"),
        ([huge(257, 257, 3000)] * 2, {}, "pre-activations, past the limit"),
        ([PRE] * 17, {}, "17 layers, past the limit of 16"),
        (lambda a, b: a, {}, "needs its modulus"),
    ],
)
def test_what_cannot_be_measured_is_refused_with_its_cause(source, options, message):
    assert message in refusal(source, **options)


class Touch:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return open, (self.path, "w")


def test_a_pickle_that_holds_code_is_refused_and_not_run(tmp_path):
    mark = tmp_path / "ran"
    np.save(tmp_path / "a.npy", np.array([Touch(mark)]))
    np.savez(tmp_path / "b.npz", pre=np.array([Touch(mark)]))
    (tmp_path / "c.npy").write_bytes(pickle.dumps(Touch(mark)))
    torch_files.save(tmp_path / "d.pt", {"pre": torch_files.Call("io", "open", (str(mark), "w"))})
    for path in list(tmp_path.iterdir()):
        assert "code is never run" in refusal(path)
    assert not mark.exists()


@pytest.mark.parametrize("suffix", [*WRITERS, "npy"])
@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_damaged_file_is_refused_by_name(tmp_path, suffix, kept):
    path = tmp_path / f"cut.{suffix}"
    WRITERS.get(suffix, lambda path, arrays: np.save(path, PRE))(path, {"pre": PRE})
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    assert str(path) in refusal(path)


def test_a_file_is_refused_by_its_unpacked_size(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MOST_BYTES", 10_000)
    np.savez_compressed(path := tmp_path / "zeros.npz", pre=np.zeros((N, N, M)))
    assert path.stat().st_size < 10_000
    assert "past the limit of 10,000" in refusal(path)


def test_other_files_are_told_apart(tmp_path):
    weights = torch_files.save(tmp_path / "model_x.pt", {"l1.weight": FLAT, "l1.bias": FLAT[0]})
    (tmp_path / "acts.csv").write_text("1,2")
    assert "needs config_x.json beside it" in refusal(weights)
    assert "must end in one of .npy" in refusal(tmp_path / "acts.csv")
    assert "is a folder" in refusal(tmp_path)
    assert "There is no file" in refusal(tmp_path / "absent.npy")

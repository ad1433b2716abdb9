from dataclasses import replace

import equinox as eqx
import jax
import numpy as np
import pytest

from arithmoscope.errors import UserError
from arithmoscope.painting.data import glyphs, task
from arithmoscope.painting.interpret.evaluation import Outcome
from arithmoscope.painting.models import inference
from arithmoscope.painting.models.decoder import Decoder
from arithmoscope.painting.models.encoder import Encoder
from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.models.yat import Yat
from arithmoscope.painting.settings.model import PainterSettings
from arithmoscope.painting.training.coordinates import fold_whitening, with_embedding_norm, with_whitening
from arithmoscope.painting.training.loss import pixel_loss

KEY = jax.random.key(0)
TINY = PainterSettings(depth=1, encoder_channels=2, embedding=8, trunk_width=16, decoder_channels=4)
ALPHAS = 256  # the author's Yat layer has one α and a fixed ε; Eq. 1 has this many more parameters
IMAGES = np.random.default_rng(0).integers(256, size=(11, 28, 28), dtype=np.uint8)
VECTORS = np.random.default_rng(0).normal(size=(11, 16)).astype(np.float32)


def count(part):
    return sum(leaf.size for leaf in jax.tree.leaves(part))


@pytest.fixture(scope="module")
def model():
    """A tiny painter with no bias at 0, where it could be misplaced unseen."""
    rng = np.random.default_rng(1)
    return jax.tree.map(lambda x: np.float32(np.asarray(x) + rng.normal(0, 0.1, x.shape)), Painter(TINY, KEY))


def test_parameter_counts_are_the_authors():
    model = Painter(PainterSettings(), KEY)
    assert [count(part) for part in (model.encoder, model.decoder, model.heads)] == [69_152, 613_025, 11_704]
    assert [count(layer) - ALPHAS for layer in model.trunk.layers] == [49_409, 65_793]
    assert count(eqx.filter_eval_shape(Painter, PainterSettings(depth=1), KEY)) - ALPHAS == 743_290


@pytest.mark.parametrize(
    ("changes", "millions"),
    [({"variant": "v1"}, 0.20), ({"variant": "v2"}, 0.19), ({"slot_heads": False}, 0.80), ({}, 0.81)],
)
def test_the_variants_have_table_1s_sizes(changes, millions):
    assert round(count(Painter(PainterSettings(**changes), KEY)) / 1e6, 2) == millions


def test_a_yat_layer_starts_as_the_authors_and_computes_eq_1(model):
    fresh = Yat(192, 256, KEY)
    assert float(fresh.epsilon) == pytest.approx(1e-5, rel=1e-3)
    assert np.var(np.asarray(fresh.weight)) == pytest.approx(2 / (192 + 256), rel=0.02)
    layer, x = model.trunk.layers[0], np.linspace(-1, 1, 24, dtype=np.float32)
    distances = np.sum((x - layer.weight) ** 2, axis=1)
    expected = layer.alpha * (layer.weight @ x + layer.bias) ** 2 / (distances + float(layer.epsilon))
    assert np.allclose(jax.jit(Yat.__call__)(layer, x), expected, rtol=1e-4, atol=1e-7)


@pytest.mark.parametrize(
    ("part", "fast", "plain", "inputs"),
    [
        ("encoder", Encoder.batch, Encoder.__call__, IMAGES.astype(np.float32)),
        ("decoder", Decoder.batch_logits, Decoder.logits, VECTORS),
    ],
    ids=["encoder", "decoder"],
)
def test_the_fast_paths_agree_with_plain_convolutions_gradients_included(model, part, fast, plain, inputs):
    def run(function):
        def values_and_gradients(module, x):
            values, pull_back = jax.vjp(function, module, x)
            return values, pull_back(np.float32(np.random.default_rng(0).normal(size=values.shape)))

        return jax.tree.leaves(jax.device_get(jax.jit(values_and_gradients)(getattr(model, part), inputs)))

    for ours, theirs in zip(run(fast), run(jax.vmap(plain, (None, 0))), strict=True):
        assert abs(ours - theirs).max() < 1e-4 * abs(theirs).max()


def test_one_example_paints_as_a_batch_does(model):
    t = inference.trunk_vectors(model, inference.embed(model, IMAGES[:3]).reshape(1, -1))
    assert np.allclose(jax.jit(Painter.__call__)(model, *IMAGES[:3]), inference.paint(model, t)[0], atol=1e-5)
    assert inference.paint(model, t[:0]).shape == (0, 28, 84)


def test_only_v3_paints():
    with pytest.raises(UserError, match="only v3"):
        inference.paint(Painter(replace(TINY, variant="v2"), KEY), VECTORS)


def test_ocr_is_the_nearest_target():
    targets, rng = glyphs.result_images(), np.random.default_rng(0)
    ocr = jax.jit(inference.nearest_target)
    assert np.array_equal(ocr(targets / 255 + rng.normal(0, 0.2, targets.shape), targets), task.RESULTS)
    blends = np.tensordot(rng.dirichlet(np.full(91, 0.05), 91), targets / 255, 1)
    nearest = [np.sum((blend - targets / 255) ** 2, axis=(1, 2)).argmin() for blend in blends]
    assert np.array_equal(ocr(blends, targets), task.RESULTS[nearest])


@pytest.mark.parametrize("variant", ["v1", "v2"])
def test_the_classifier_variants_read_a_planted_answer(variant):
    model = Painter(replace(TINY, variant=variant), KEY)
    head = (
        (lambda m: m.heads.result.linear.bias) if variant == "v1" else (lambda m: m.heads.modular.linear.bias)
    )
    bias = np.zeros_like(head(model))
    bias[[2] if variant == "v1" else [1, 2 + 2, 7 + 7, 18 + 1]] = 1
    planted = eqx.tree_at(head, model, bias)
    assert inference.read(planted, np.zeros((1, 16), np.float32), glyphs.result_images()).tolist() == [-7]


def test_cross_entropy_counts_the_tens_slot_twice_and_squared_error_does_not():
    def cost_of_wrong(slot, kind):
        logits = np.full((1, 28, 84), -20, np.float32)
        logits[..., 28 * slot : 28 * (slot + 1)] = 0
        return float(pixel_loss(logits, np.zeros_like(logits), kind))

    assert [cost_of_wrong(slot, "bce") for slot in range(3)] == pytest.approx(
        np.log(2) / 3 * np.array([1, 2, 1]), rel=1e-3
    )
    assert [cost_of_wrong(slot, "mse") for slot in range(3)] == pytest.approx([0.25 / 3] * 3, rel=1e-3)


def test_accuracies_count_a_planted_fault_and_leave_out_missing_heads():
    expressions = task.expressions()
    results = task.result(*expressions.T)
    answers = results + (expressions[:, 1] == task.TIMES)
    shares = Outcome(expressions, results, answers, None, None, task.slot_labels(answers)).accuracies()
    assert shares["answer"] == shares["slots"] == pytest.approx(290 / 390)
    assert (shares["answer_times"], shares["answer_plus"], shares["slot_sign"]) == (0, 1, 1)
    assert "symbol" not in shares


def test_scaling_the_embeddings_leaves_the_symbol_logits_alone(model):
    def logits(painter):
        return painter.heads.symbol.linear(inference.embed(painter, IMAGES))

    scaled = with_embedding_norm(model, IMAGES, 30.0)
    assert np.linalg.norm(inference.embed(scaled, IMAGES), axis=1).mean() == pytest.approx(30, rel=1e-4)
    assert np.allclose(logits(scaled), logits(model), atol=1e-5)


def test_whitening_whitens_and_folds_away(model):
    fused = np.random.default_rng(0).normal(size=(500, 24)).astype(np.float32)
    t = inference.trunk_vectors(model, fused)
    whitened = with_whitening(model, t)
    white = inference.trunk_vectors(whitened, fused)
    assert np.allclose(white.T @ white / 499, np.eye(16), atol=0.05)
    folded = fold_whitening(whitened)
    assert jax.tree.structure(folded) == jax.tree.structure(model)
    assert np.allclose(inference.paint(folded, t[:8]), inference.paint(whitened, white[:8]), atol=1e-4)

"""The painters that the experiments train: other trunks, other tasks, unseen expressions and the contrast."""

from dataclasses import replace

import jax
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from small_painter import small_data

import arithmoscope
from arithmoscope.errors import UserError
from arithmoscope.painting.data import task
from arithmoscope.painting.data.glyphs import result_images
from arithmoscope.painting.data.problem import PAPERS, Problem
from arithmoscope.painting.export.graphs import encode_graph
from arithmoscope.painting.models import inference
from arithmoscope.painting.models.checkpoint import initial_painter
from arithmoscope.painting.settings.model import PainterSettings
from arithmoscope.painting.settings.training import Schedule
from arithmoscope.painting.training.batches import Batches
from arithmoscope.painting.training.loss import contrastive_loss

TINY = PainterSettings(depth=1, encoder_channels=2, embedding=4, trunk_width=8, decoder_channels=2)
PROBLEMS = [PAPERS, Problem(digits=2), Problem(modulus=10), Problem(modulus=7)]
MINUS, DIVIDE = task.DIGITS + task.MINUS, task.DIGITS + task.DIVIDE


def test_plain_trunks_start_from_the_yat_trunks_weights_and_follow_their_formulas():
    yat, relu, squared = (
        initial_painter(replace(TINY, trunk=kind), 0).trunk for kind in ("yat", "relu", "squared")
    )
    x = np.random.default_rng(0).normal(size=(5, 12)).astype("f")
    dots = x @ np.asarray(yat.layers[0].weight).T
    np.testing.assert_allclose(relu(x), dots.clip(min=0), atol=1e-5)
    np.testing.assert_allclose(squared(x), dots**2, atol=1e-5)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.sampled_from(PROBLEMS), st.integers(0, 2**32), st.floats(0.05, 0.5))
def test_draws_keep_to_what_is_allowed_and_read_back_as_written(problem, seed, share):
    unseen = problem.unseen(share, seed)
    assert (unseen == unseen.transpose(2, 1, 0)).all()
    pairs = unseen.transpose(1, 0, 2)[:, *np.triu_indices(problem.operands)]
    assert pairs.mean(axis=1) == pytest.approx([share] * 4, abs=0.02)
    drawn = problem.draw(np.random.default_rng(seed), 200, ~unseen)
    assert not unseen[*drawn.T].any()
    assert (problem.read(problem.symbols(drawn)) == drawn).all()


@pytest.mark.parametrize("sampling", ["pool", "epochs"])
def test_training_sees_every_expression_but_the_unseen(sampling):
    schedule = Schedule(sampling=sampling, triples=8000, samples=8000, painted=1, unseen=0.2)
    for stage in (2, 3):
        batches = Batches(small_data(), schedule, (5, stage))
        batch = batches(0, np.zeros(len(batches.inputs)))
        shown = {*map(tuple, PAPERS.read(batch.symbols[batch.rows]))}
        unseen = PAPERS.unseen(0.2, 5)
        assert shown == {tuple(row) for row in task.expressions() if not unseen[*row]}


def test_two_digit_results_are_set_in_five_slots_without_leading_zeros():
    problem, papers = Problem(digits=2), result_images()
    targets = problem.targets(papers)
    assert problem.symbols(np.array([[7, task.TIMES, 42]])).tolist() == [[0, 7, 12, 4, 2]]
    assert targets.shape == (9901, 28, 140)
    blank, minus = np.zeros((28, 28)), papers[0, :, :28]
    tile = {" ": blank, "-": minus} | {str(digit): papers[9 + digit, :, 56:] for digit in range(10)}
    for result, text in {-99: "-  99", 0: "    0", 305: "  305", 9801: " 9801"}.items():
        assert (targets[result + 99] == np.hstack([tile[character] for character in text])).all()
    chosen = np.array([-99, 0, 305, 9801])
    assert (inference.nearest_target(targets[chosen + 99] / 255, targets, problem.lowest) == chosen).all()


def test_a_painter_modulo_n_is_shown_sums_alone_and_has_no_heads_for_residues():
    batches = Batches(small_data(), Schedule(sampling="pool", triples=500), (0,), Problem(modulus=10))
    batch = batches(0, np.zeros(len(batches.inputs)))
    a, op, b = PAPERS.read(batch.symbols[batch.rows]).T
    assert (op == task.PLUS).all()
    assert (batch.results == (a + b) % 10).all()
    assert initial_painter(replace(TINY, modulus=10), 0).heads.modular is None


def test_the_contrast_is_one_on_aliased_signs_and_nothing_on_square_ones_and_ignores_the_rest():
    symbols = np.array([MINUS, MINUS, DIVIDE, 3])
    aliased, square = (
        np.float32([[1, 0], [2, 0], [1, 0], [1, 1]]),
        np.float32([[1, 0], [2, 0], [0, 1], [1, 1]]),
    )
    assert contrastive_loss(aliased, symbols) == pytest.approx(1)
    assert contrastive_loss(square, symbols) == pytest.approx(0, abs=1e-6)
    assert contrastive_loss(aliased, np.arange(4)) == 0
    near = np.float32([[1, 0], [1, 0], [1, 0.2], [1, 1]])
    pull = jax.grad(contrastive_loss)(near, symbols)
    assert contrastive_loss(near - 0.5 * pull, symbols) < contrastive_loss(near, symbols)
    assert not pull[3].any()


@pytest.mark.parametrize(
    ("change", "said"), [({"modulus": 10}, "modulo 10"), ({"operand_digits": 2}, "two-digit")]
)
def test_tools_for_the_papers_painter_refuse_another_task_by_name(change, said):
    painter = initial_painter(replace(TINY, **change), 0)
    for tool in (lambda: arithmoscope.paint(painter, "1+2"), lambda: arithmoscope.answers(painter)):
        with pytest.raises(UserError, match=said):
            tool()


def test_only_a_yat_trunk_is_exported_and_only_v3_changes_task():
    with pytest.raises(UserError, match="relu trunk"):
        encode_graph(initial_painter(replace(TINY, trunk="relu"), 0))
    with pytest.raises(UserError, match="v3"):
        replace(TINY, variant="v1", operand_digits=2)

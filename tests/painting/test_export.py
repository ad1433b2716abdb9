from dataclasses import replace

import equinox as eqx
import jax
import numpy as np
import onnx
import pytest
from small_painter import SIZES, saved, small_data, small_painter

from arithmoscope.cli.pipeline import plan_for
from arithmoscope.errors import UserError
from arithmoscope.painting.export.check import TOLERANCE, check, export, run
from arithmoscope.painting.export.files import write_export
from arithmoscope.painting.export.graphs import decode_graph, encode_graph
from arithmoscope.painting.models.checkpoint import initial_painter
from arithmoscope.pipeline.targets import onnx_graphs

pytestmark = pytest.mark.xdist_group("small_painter")


def run_step(root, **about):
    outcome = write_export(root, saved(root, small_painter(), **about), root / "data/painting.safetensors")
    return outcome, (root / "encode.onnx").read_bytes(), (root / "decode.onnx").read_bytes()


def test_the_step_writes_graphs_that_take_any_batch_and_hold_no_training_head(tmp_path):
    record, encode, decode = run_step(tmp_path)
    assert set(record["differences"]) == {"fused", "trunk", "symbols", "painting"}
    assert 0 < max(record["differences"].values()) <= TOLERANCE
    model, images = small_painter(), small_data().test_images
    for count in (1, 5):
        encoded = run(encode, a=images[:count], op=images[5 : 5 + count], b=images[10 : 10 + count])
        assert encoded["symbols"].shape == (count, 3, 14)
        paintings = run(decode, trunk=encoded["trunk"])["painting"]
    plain = eqx.filter_jit(model)(images[4], images[9], images[14])
    assert paintings[4] == pytest.approx(np.asarray(plain), abs=TOLERANCE)
    stored = sum(
        np.prod(x.dims) for graph in (encode, decode) for x in onnx.load_from_string(graph).graph.initializer
    )
    needed = sum(
        x.size for x in jax.tree.leaves((model.encoder, model.trunk, model.decoder, model.heads.symbol))
    )
    assert 0 <= stored - needed < 40  # shapes and axes


def test_a_painter_whose_training_failed_gives_a_record_that_says_so(tmp_path):
    record, *graphs = run_step(tmp_path, failure="The loss was NaN.")
    assert (record["failure"], graphs) == ("The loss was NaN.", [b"", b""])


def test_two_layers_export_too():
    assert max(export(small_painter(2), small_data()).differences.values()) <= TOLERANCE


def test_the_check_notices_a_mirrored_kernel():
    model = small_painter()
    wrong = eqx.tree_at(lambda m: m.decoder.convolutions[0].weight, model, replace_fn=lambda w: np.flip(w, 0))
    with pytest.raises(ArithmeticError, match="`painting` differs"):
        check(model, small_data(), encode_graph(model), decode_graph(wrong))


@pytest.mark.parametrize("variant", ["v1", "v2"])
def test_a_model_that_does_not_paint_is_refused(variant):
    with pytest.raises(UserError, match=f"{variant} model does not paint"):
        export(initial_painter(replace(SIZES, variant=variant), 0), small_data())


@pytest.mark.parametrize(
    ("painting", "exported"),
    [
        ({}, ["phased/seed_0_phase_3"]),
        ({"seeds": {"phased": 2}, "exclude": ["phased/seed_0"]}, ["phased/seed_1_phase_3"]),
        ({"seeds": {"phased": 0}}, ["joint/seed_0"]),
        ({"seeds": {"phased": 0, "joint": 0}}, []),
    ],
)
def test_the_first_phased_painter_is_exported_or_else_the_first_joint_one(painting, exported, tmp_path):
    plan = plan_for({"scale": "smoke", "results": str(tmp_path), "painting": painting})
    painters = plan.job("export").inputs["painter"] if onnx_graphs(plan) else []
    assert [file.name for file in painters] == [
        f"checkpoints/painting/{name}.safetensors" for name in exported
    ]

"""The deep imports that the manual of release 0.2.0 showed, which users' scripts may still have."""

from importlib import import_module

import pytest

SHOWN = {
    "instruments.fits": "cluster_fits",
    "instruments.shapes": "cluster_shapes",
    "instruments.stages": "find_stages",
    "measures.irrelevance": "distance_irrelevance",
    "modular.models.architectures": "build",
    "modular.models.gradients": "gradient_symmetricity",
    "modular.models.network": "on_grid with_weights",
    "modular.settings.analysis": "ClusterSettings HomologySettings",
    "modular.settings.model": "ModelSettings",
    "modular.settings.training": "TrainingSettings",
    "modular.training.loop": "train train_block",
    "painting.data.datafile": "load_data",
    "painting.data.prepare": "prepare",
    "painting.data.task": "MINUS PLUS TIMES",
    "painting.interpret.evaluation": "evaluate held_out_sample",
    "painting.interpret.grids": "OPERATOR fused_grids layer_outputs",
    "painting.interpret.interventions": "zero_operator_slot zero_random_rows zero_rows",
    "painting.interpret.steering": "operator_direction",
    "painting.interpret.tagging": "symbol_library tag_units",
    "painting.models.inference": "paint",
    "painting.models.painter": "Painter",
    "painting.settings.analysis": "TagSettings",
    "painting.settings.data": "DataSettings",
    "painting.settings.model": "PainterSettings",
    "painting.settings.training": "RECIPES",
    "painting.training.loop": "train",
    "recordings.recording": "Recording",
    "store.labelled": "labelled",
}


@pytest.mark.parametrize(("path", "names"), SHOWN.items())
def test_a_name_that_the_released_manual_showed_is_still_there(path, names):
    module = import_module(f"arithmoscope.{path}")
    assert [name for name in names.split() if not hasattr(module, name)] == []

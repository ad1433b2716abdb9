import ast

import pytest

from arithmoscope.pipeline.network_jobs import BESIDE_THE_WEIGHTS
from arithmoscope.source import digests, syntax

BASE = '''"""A module."""
import numpy as np
def scale(x, by=2):
    """Scale it."""
    return f"{x * by:.2f}"
'''


def spelled(text):
    return syntax.spell(ast.parse(text))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("A module.", "Reworded."),
        ('    """Scale it."""\n', ""),
        ("by=2):", "by = 2,\n):  # why"),
        ('f"{x * by:.2f}"', "f'{x*by:.2f}'"),
    ],
)
def test_comments_docstrings_and_layout_do_not_count(old, new):
    assert spelled(BASE.replace(old, new)) == spelled(BASE)


@pytest.mark.parametrize(
    ("old", "new"),
    [("=2", "=3"), ("=2", "=2.0"), ("=2", "='2'"), ("=2", "=None"), ("*", "+"), (".2f", ".3f")],
)
def test_any_change_to_what_runs_counts(old, new):
    assert spelled(BASE.replace(old, new)) != spelled(BASE)


def imported_modules(module, ignoring=()):
    return {*digests.package_files(digests.Code((f"arithmoscope.{module}",), ignoring=ignoring))}


def test_training_depends_on_its_own_models_and_on_no_analysis_setting_or_file_format():
    modules = imported_modules("modular.training.checkpoints", BESIDE_THE_WEIGHTS)
    needed = ("modular.models.mlp", "measures.purity", "tasks.harmonics", "tasks.splits")
    assert {f"arithmoscope.{name}" for name in needed} <= modules
    parts = {part for module in modules for part in module.split(".")}
    assert not parts & {"painting", "studies", "settings", "config", "pipeline", "store", "table_files"}


def test_the_packages_that_hold_a_module_count_with_it():
    assert "arithmoscope.measures" in imported_modules("measures.pca")


@pytest.mark.parametrize(
    ("code", "counts"),
    [
        ("if TYPE_CHECKING:\n    X = 'old'", False),
        ("if typing.TYPE_CHECKING:\n    X = 'old'", False),
        ("if not TYPE_CHECKING:\n    X = 'old'", True),
        ("if FAST or TYPE_CHECKING:\n    X = 'old'", True),
        ("if NO_TYPE_CHECKING:\n    X = 'old'", True),
        ("raise UserError(f'{path} is old.')", False),
        ("def f():\n    return UserError('old')", False),
        ("log.warning('old %s', x)", False),
        ("raise old('why')", True),
        ("x = stats.error('old')", True),
        ("if x == 'old':\n    raise ValueError", True),
    ],
)
def test_code_that_runs_counts_and_the_wording_of_a_message_does_not(code, counts):
    assert (spelled(code) != spelled(code.replace("old", "new"))) == counts


@pytest.mark.parametrize("network", ["trained_network", "trained_painter"])
def test_analyses_do_not_depend_on_the_training_loop(network):
    modules = imported_modules(f"studies.measured.{network}")
    assert any(".models." in module for module in modules)
    assert not any(".training" in module for module in modules)

import os
import shutil

import pytest
from checkout import Checkout


@pytest.fixture(scope="session")
def run(tmp_path_factory):
    """One real run of the smoke scale. Tests that use it belong to the xdist group "smoke run"."""
    checkout = Checkout(tmp_path_factory.mktemp("run") / "mes données")
    checkout.snakemake("--cores", "all")
    return checkout


@pytest.fixture
def copied(run, tmp_path):
    """The results on another machine: no .snakemake/, and every input newer than what was made from it."""
    checkout = Checkout(tmp_path, source=run.folder)
    shutil.copytree(run.results, checkout.results)
    files = sorted((path for path in checkout.results.rglob("*") if path.is_file()), key=os.path.getmtime)
    for age, path in enumerate(files):
        os.utime(path, (1.7e9 - age, 1.7e9 - age))
    return checkout

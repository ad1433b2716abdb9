import os
import signal

import pytest
from browsers import ENGINES, launched

# Tests run side by side, so each keeps to one thread, on the CPU.
for variable in ("PJRT_NPROC", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")
os.environ.setdefault("JAX_PLATFORMS", "cpu")
# A shell starts a background command with Ctrl-C ignored, which the runs that we interrupt would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption(
        "--slurm", action="store_true", help="start a one-node Slurm and test on it (make test-slurm)"
    )
    parser.addoption("--slow", action="store_true", help="also run the long tests that CI has no time for")


def pytest_configure(config):
    """One compilation cache for all the tests and the jobs that they start."""
    os.environ.setdefault("JAX_COMPILATION_CACHE_DIR", str(config.rootpath / ".pytest_cache" / "jax"))
    os.environ.setdefault("JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS", "0.05")


def pytest_collection_modifyitems(config, items):
    for item in items:
        if "slurm" in item.fixturenames and not config.getoption("--slurm"):
            item.add_marker(pytest.mark.skip(reason="needs root and Slurm: make test-slurm"))
        if item.get_closest_marker("slow") and not config.getoption("--slow"):
            item.add_marker(pytest.mark.skip(reason="is slow: make test ARGS=--slow"))
    # The long pipeline tests start first, so that the short ones fill in around them.
    items.sort(key=lambda item: item.get_closest_marker("xdist_group") is None)


@pytest.fixture(scope="module", params=ENGINES)
def browser(request):
    with launched(request.param) as opened:
        yield opened

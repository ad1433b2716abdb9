"""Labs that the real command builds from small painters, served on loopback and opened in a browser."""

import threading
from contextlib import chdir, contextmanager

import pytest
from browsers import unavailable
from lab_page import SUMS, LabPage
from small_painter import saved, small_painter
from typer.testing import CliRunner

from arithmoscope.cli.main import app
from arithmoscope.errors import UserError
from arithmoscope.lab.runtime import runtime_files
from arithmoscope.lab.server import address_of, server_of


@contextmanager
def opened(browser, root, depths, **device):
    try:
        runtime_files()
    except UserError as error:
        unavailable(str(error))
    arguments = ["lab", "--no-serve", "--samples", str(SUMS)]
    for depth in depths:
        arguments += ["--checkpoint", str(saved(root, small_painter(depth), f"depth_{depth}/seed_0"))]
    with chdir(root):  # away from the checkout's config
        assert CliRunner().invoke(app, arguments, catch_exceptions=False).exit_code == 0
    # The lab is served from a subfolder, as it would be on a static host.
    with server_of(root, 0) as server, browser.new_context(**device) as context:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield LabPage(context.new_page(), f"{address_of(server)}lab/")
        server.shutdown()


@pytest.fixture(scope="module")
def one_layer(browser, tmp_path_factory):
    device = {"viewport": {"width": 1280, "height": 1000}}
    with opened(browser, tmp_path_factory.mktemp("one_layer"), [1], **device) as lab:
        yield lab


@pytest.fixture
def lab(one_layer):
    """The one-layer painter's lab on a desktop, in its first state."""
    one_layer.open("panel=operator")
    yield one_layer
    one_layer.assert_clean()


@pytest.fixture(scope="module")
def two_painters(browser, tmp_path_factory):
    device = {"viewport": {"width": 320, "height": 740}, "has_touch": True}
    with opened(browser, tmp_path_factory.mktemp("two_painters"), [2, 1], **device) as lab:
        yield lab


@pytest.fixture
def phone(two_painters):
    """A lab on a touch screen, which opens on the two-layer painter and also offers the one-layer one."""
    two_painters.open("")
    yield two_painters
    two_painters.assert_clean()

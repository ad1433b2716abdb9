"""Fetching the runtime, from a made-up package on a registry of the test's own."""

import hashlib
import io
import tarfile
import threading

import pytest

from arithmoscope.errors import UserError
from arithmoscope.lab.build import build
from arithmoscope.lab.runtime import Release, runtime_files
from arithmoscope.lab.server import address_of, server_of

SCRIPT = b"export const runtime = 1;"


@pytest.fixture
def tarball(tmp_path, monkeypatch):
    """Where a registry at `tmp_path` would keep it. There is no npm, no registry and no cache yet."""
    for name in ("PATH", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    for name in ("npm_config_registry", "NPM_CONFIG_REGISTRY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    path = tmp_path / "onnxruntime-web/-/onnxruntime-web-0.1.tgz"
    path.parent.mkdir(parents=True)
    with tarfile.open(path, "w:gz") as archive:
        member = tarfile.TarInfo("package/dist/ort.mjs")
        member.size = len(SCRIPT)
        archive.addfile(member, io.BytesIO(SCRIPT))
    return path


@pytest.fixture
def release(tarball):
    package, script = (hashlib.sha256(content).hexdigest() for content in (tarball.read_bytes(), SCRIPT))
    return Release("0.1", package, {"ort.js": ("ort.mjs", script)})


@pytest.fixture
def registry(tarball, tmp_path, monkeypatch):
    with server_of(tmp_path, 0) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("npm_config_registry", address_of(server))
        yield server
        server.shutdown()


def test_it_is_downloaded_once_and_again_only_if_the_cache_is_damaged(tarball, release, registry):
    (script,) = runtime_files(release=release)
    assert script.read_bytes() == SCRIPT
    tarball.unlink()
    assert runtime_files(release=release) == [script]
    script.write_bytes(SCRIPT[:-1])
    with pytest.raises(UserError, match=r"download failed.*404"):
        runtime_files(release=release)


def test_a_download_with_another_checksum_is_not_kept(tarball, release, registry, tmp_path):
    tarball.write_bytes(tarball.read_bytes() + b"\0")
    with pytest.raises(UserError, match=f"where {release.checksum} is pinned"):
        runtime_files(release=release)
    assert not (tmp_path / "arithmoscope").exists()


def test_npm_is_asked_for_the_pinned_version(tarball, release, tmp_path):
    npm = tmp_path / "npm"
    npm.write_text("#!/bin/sh\necho no network >&2\nexit 1\n")
    npm.chmod(0o755)
    with pytest.raises(UserError, match=r"npm failed \(no network\)"):
        runtime_files(release=release)
    npm.write_text(f'#!/bin/sh\n[ "$1 $4" = "pack onnxruntime-web@0.1" ] && /bin/cp "{tarball}" .\n')
    assert runtime_files(release=release)[0].read_bytes() == SCRIPT


def test_with_no_source_the_error_says_what_to_pass(tarball, release):
    with pytest.raises(UserError, match=f"npm is not installed.*--runtime {tarball.name}"):
        runtime_files(release=release)
    assert runtime_files(tarball, release)[0].read_bytes() == SCRIPT


def test_the_server_listens_on_loopback_alone_and_names_a_busy_port(registry, tmp_path):
    host, port = registry.server_address
    assert host == "127.0.0.1"
    with pytest.raises(UserError, match=f"port {port}"):
        server_of(tmp_path, port)


def test_a_lab_is_not_built_over_other_files(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(UserError, match="something other than a lab"):
        build(tmp_path, [], [])

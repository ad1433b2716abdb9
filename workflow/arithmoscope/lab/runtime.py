"""onnxruntime-web, fetched once at a pinned version into the user's cache."""

import hashlib
import http.client
import io
import os
import shutil
import subprocess
import tarfile
import tempfile
import urllib.request
from dataclasses import dataclass
from pathlib import Path

from arithmoscope.errors import UserError
from arithmoscope.store.atomic import write_atomically

PACKAGE = "onnxruntime-web"
PATIENCE_SECONDS = 300


@dataclass(frozen=True)
class Release:
    """A version of the runtime's npm package.

    Checksums are SHA-256. `files` gives, by its name in the lab, each one's name in dist/ and checksum.
    """

    version: str
    checksum: str
    files: dict[str, tuple[str, str]]


PINNED = Release(
    "1.31.1",
    "bdccdb9fbb9ab537247c0c734e9b1d2b1b338b4f2a09faa58f0dc1cfa27c312c",
    {
        # Not .mjs, which some static hosts serve with a type that browsers refuse to run.
        "ort.js": (
            "ort.wasm.bundle.min.mjs",
            "51bd7168175767324ab0acfcfc4ca94a096a3826e3ebac9ccc4f195eb865f8dd",
        ),
        "ort.wasm": (
            "ort-wasm-simd-threaded.wasm",
            "4b884c203b0fa48d057be3332c65513ff85aa3c5bddd6946acc0fab7ecda001d",
        ),
    },
)


def runtime_files(tarball: Path | None = None, release: Release = PINNED) -> list[Path]:
    """The runtime's files in the cache. `tarball` is the npm package, for a machine that cannot fetch it."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = cache / "arithmoscope" / f"{PACKAGE}-{release.version}"
    paths = {folder / name: entry for name, entry in release.files.items()}
    cached = all(path.is_file() and _sha256(path.read_bytes()) == known for path, (_, known) in paths.items())
    if tarball or not cached:
        content = _read(tarball) if tarball else _fetch(release.version)
        checksum = _sha256(content)
        if checksum != release.checksum:
            raise UserError(
                f"{tarball or 'The download'} is not {PACKAGE} {release.version}: its SHA-256 checksum is "
                f"{checksum}, where {release.checksum} is pinned. Nothing of it was used."
            )
        with tarfile.open(fileobj=io.BytesIO(content)) as archive:
            for path, (name, _) in paths.items():
                member = archive.extractfile(f"package/dist/{name}")
                assert member is not None  # the checksum vouches for the archive
                write_atomically(path, member.read())
    return list(paths)


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _read(tarball: Path) -> bytes:
    try:
        return tarball.read_bytes()
    except OSError as error:
        raise UserError(f"Could not read {tarball}: {error.strerror}.") from None


def _fetch(version: str) -> bytes:
    """Download the package's tarball with npm, or else from the registry that the environment names."""
    name = f"{PACKAGE}-{version}.tgz"
    registry = os.environ.get("npm_config_registry") or os.environ.get("NPM_CONFIG_REGISTRY")  # noqa: SIM112
    try:
        if npm := shutil.which("npm"):
            with tempfile.TemporaryDirectory() as folder:
                command = [npm, "pack", "--ignore-scripts", "--loglevel=error", f"{PACKAGE}@{version}"]
                subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=PATIENCE_SECONDS)
                return Path(folder, name).read_bytes()
        if registry:
            address = f"{registry.rstrip('/')}/{PACKAGE}/-/{name}"
            with urllib.request.urlopen(address, timeout=PATIENCE_SECONDS) as response:
                return response.read()
        reason = "npm is not installed, and npm_config_registry names no registry"
    except subprocess.CalledProcessError as error:
        reason = f"npm failed ({' '.join(error.stderr.decode(errors='replace').splitlines()[:3])})"
    except (OSError, ValueError, subprocess.TimeoutExpired, http.client.HTTPException) as error:
        reason = f"the download failed ({error})"
    raise UserError(
        f"The lab needs {PACKAGE} {version} once, and {reason}. Install npm, or set npm_config_registry to a "
        f"registry's address, or run `npm pack {PACKAGE}@{version}` elsewhere and pass --runtime {name}."
    )

"""The provenance that a job gives a new file, which ties it to the content of what was really read."""

from pathlib import Path

from arithmoscope.pipeline.order import Order
from arithmoscope.store.digests import file_digest
from arithmoscope.store.provenance import Provenance, library_versions, versions_behind
from arithmoscope.store.records import STAMPED, read_provenance


def content_digest(path: Path) -> str:
    """Digest a result. Equal weights give the same digest, whatever made them."""
    if path.suffix != ".safetensors":
        return file_digest(path)
    from arithmoscope.store.checkpoints import checkpoint_digest  # it loads NumPy, which many jobs can spare

    return checkpoint_digest(path)


def new_provenance(order: Order) -> Provenance:
    """Describe a file that is made now, from the inputs as they are."""
    inputs = [path for paths in order.inputs.values() for path in paths]
    earlier = {path: read_provenance(path) for path in inputs if path.suffix in STAMPED}
    contents: dict[str, str] = {}
    for path, provenance in earlier.items():
        if path.suffix != ".safetensors":  # a stored network may name its inputs by other labels than today's
            contents |= {
                name: was for name, was in provenance.inputs.items() if name.startswith("checkpoints/")
            }
    contents |= {path.relative_to(order.root).as_posix(): content_digest(path) for path in inputs}
    contents |= {
        f"outside/{path.name}": file_digest(path) for paths in order.files.values() for path in paths
    }
    return Provenance(
        fingerprint=order.fingerprint,
        code=order.code_digest,
        seed=order.seed,
        settings=dict(order.settings),
        libraries=library_versions(),
        inputs=contents,
        input_libraries=versions_behind(earlier.values()),
    )

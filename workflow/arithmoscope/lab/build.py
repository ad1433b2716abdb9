"""The lab's static folder: the page, the runtime, and what both need of one painter."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import safetensors.numpy

from arithmoscope.errors import UserError
from arithmoscope.lab.assets import Assets
from arithmoscope.lab.graphs import read_graph, trunk_graph
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.export.check import export
from arithmoscope.painting.models.painter import Painter
from arithmoscope.store.atomic import write_atomically

PAGE = Path(__file__).parent / "page"
FACTS = "lab.json"


def build(folder: Path, model: Painter, data: PaintingData, assets: Assets, runtime: Sequence[Path]) -> None:
    """Write the lab into a new or empty folder, or over an earlier lab."""
    if folder.exists() and not (folder / FACTS).is_file() and (folder.is_file() or any(folder.iterdir())):
        raise UserError(f"{folder} holds something other than a lab. Name a new or empty folder with --out.")
    exported = export(model, data)
    files = {
        FACTS: json.dumps(assets.facts).encode(),  # first, so that a build that is cut short can be redone
        "page.safetensors": _pack_arrays(assets.page),
        "engine.safetensors": _pack_arrays(assets.engine),
        "encode.onnx": exported.encode,
        "decode.onnx": exported.decode,
        "trunk.onnx": trunk_graph(model),
        "read.onnx": read_graph(data.targets),
        **{f"runtime/{path.name}": path.read_bytes() for path in runtime},
        **{str(path.relative_to(PAGE)): path.read_bytes() for path in PAGE.rglob("*.*")},
    }
    for name, content in files.items():
        write_atomically(folder / name, content)


def _pack_arrays(arrays: dict[str, np.ndarray]) -> bytes:
    """The arrays as a safetensors file, in the three types that the page reads."""
    types = {"f": np.float32, "i": np.int32, "u": np.uint8}
    return safetensors.numpy.save(
        {name: x.astype(types[x.dtype.kind], order="C") for name, x in arrays.items()}
    )

"""The lab's static folder: the page, the runtime, and what both need of each painter."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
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
PAINTER_FOLDER = "painter_{}"


@dataclass(frozen=True)
class Exhibit:
    """A painter that the lab offers, under its label on the page's switch."""

    label: str
    model: Painter
    data: PaintingData
    assets: Assets


def build(folder: Path, exhibits: Sequence[Exhibit], runtime: Sequence[Path]) -> None:
    """Write the lab into a new or empty folder, or over an earlier lab. It opens on the first exhibit."""
    if folder.exists() and not (folder / FACTS).is_file() and (folder.is_file() or any(folder.iterdir())):
        raise UserError(f"{folder} holds something other than a lab. Name a new or empty folder with --out.")
    facts = []
    painter_files: dict[str, bytes] = {}
    for place, exhibit in enumerate(exhibits):
        subfolder = PAINTER_FOLDER.format(place)
        facts.append({"label": exhibit.label, "folder": subfolder, **exhibit.assets.facts})
        painter_files |= {f"{subfolder}/{name}": content for name, content in _files_of(exhibit).items()}
    files = {
        FACTS: json.dumps({"painters": facts}).encode(),  # first, so that a build cut short can be redone
        **painter_files,
        **{f"runtime/{path.name}": path.read_bytes() for path in runtime},
        **{str(path.relative_to(PAGE)): path.read_bytes() for path in PAGE.rglob("*.*")},
    }
    # An earlier lab may have had more painters, which must not be published with this one.
    for name in {Path(name).name for name in painter_files}:
        for earlier in folder.glob(f"{PAINTER_FOLDER.format('[0-9]*')}/{name}"):
            earlier.unlink()
    for name, content in files.items():
        write_atomically(folder / name, content)


def _files_of(exhibit: Exhibit) -> dict[str, bytes]:
    exported = export(exhibit.model, exhibit.data)
    return {
        "page.safetensors": _pack_arrays(exhibit.assets.page),
        "engine.safetensors": _pack_arrays(exhibit.assets.engine),
        "encode.onnx": exported.encode,
        "decode.onnx": exported.decode,
        "trunk.onnx": trunk_graph(exhibit.model),
        "read.onnx": read_graph(exhibit.data.targets),
    }


def _pack_arrays(arrays: dict[str, np.ndarray]) -> bytes:
    """The arrays as a safetensors file, in the three types that the page reads."""
    types = {"f": np.float32, "i": np.int32, "u": np.uint8}
    return safetensors.numpy.save(
        {name: x.astype(types[x.dtype.kind], order="C") for name, x in arrays.items()}
    )

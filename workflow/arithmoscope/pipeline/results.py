"""A results folder: the provenance that its files hold, and the provenance that a job gives a new one."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from arithmoscope.errors import UserError
from arithmoscope.pipeline.finished import FINISHED
from arithmoscope.schema import stored_fields
from arithmoscope.source.digests import Code, file_digest
from arithmoscope.store.memo import digest, file_state, memoised
from arithmoscope.store.provenance import Provenance, library_versions, versions_behind
from arithmoscope.store.records import STAMPED, read_provenance

KEPT = "kept_code.json"
_MADE = re.compile(r"data/painting\.safetensors|(checkpoints|datasets|figures|tables)/.+")


def plain_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    """A rule's parameter `settings`: the sections as dicts, as a file's provenance stores them."""
    return json.loads(json.dumps(dict(settings), default=stored_fields, sort_keys=True))


class Results:
    """`kept_digests` maps some of today's digests, of code or of a file's recipe, to those declared equal."""

    def __init__(self, root: Path) -> None:
        self.root, self.provenance, self.content = root, cache(read_provenance), cache(_content_digest)
        self.helpers: dict[str, str] = {}  # of this process, which every new provenance shares
        try:
            self.kept_digests = dict(json.loads((root / KEPT).read_bytes())) if (root / KEPT).exists() else {}
        except (ValueError, TypeError):
            raise UserError(
                f"{root / KEPT} is damaged. Delete it, and run `arithmoscope keep` again."
            ) from None

    def code(self, code: Code) -> str:
        return self.kept_digests.get(code.digest, code.digest)

    def name(self, path: Path) -> str:
        """A file's path within the folder; "" for one outside it."""
        return path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else ""

    def fingerprint(
        self, code: Code, settings: dict[str, Any], inputs: Sequence[Path], of_input: Callable[[Path], str]
    ) -> str:
        """A digest of the recipe for a file. It needs no result to exist, so those can stay on a cluster."""
        made, outside = self._sort_inputs(inputs)
        recipes = [
            self.kept_digests.get(one := of_input(path), one) for path in made if path.suffix in STAMPED
        ]
        return digest(
            self.code(code), json.dumps(settings, sort_keys=True), *recipes, *map(file_digest, outside)
        )

    def identity(self, code: Code, settings: dict[str, Any], inputs: Sequence[Path]) -> str:
        """That of `new_provenance`, without the time that looking up the libraries' versions takes."""
        return Provenance(
            self._fingerprint_now(code, settings, inputs), inputs=self.contents(inputs)
        ).identity

    def new_provenance(
        self, code: Code, settings: dict[str, Any], inputs: Sequence[Path], seed: int | None
    ) -> Provenance:
        """The provenance of a file that is made now, from the inputs as they are."""
        fingerprint, contents = self._fingerprint_now(code, settings, inputs), self.contents(inputs)
        versions, earlier = library_versions(), versions_behind(self._behind(inputs))
        return Provenance(
            fingerprint, self.code(code), seed, settings, versions, contents, earlier, helpers=self.helpers
        )

    def checked_provenance(self, path: Path) -> Provenance:
        """That of a file that is whole. A checkpoint is large, so it is read once for each change to it."""
        if path.suffix == ".safetensors":
            from arithmoscope.store.checkpoints import check_checkpoint

            memoised(digest("whole", str(file_state(path))), lambda: check_checkpoint(path))
        return self.provenance(path)

    def _fingerprint_now(self, code: Code, settings: dict[str, Any], inputs: Sequence[Path]) -> str:
        return self.fingerprint(code, settings, inputs, lambda path: self.provenance(path).fingerprint)

    def _behind(self, inputs: Sequence[Path]) -> list[Provenance]:
        return [self.provenance(path) for path in self._sort_inputs(inputs)[0] if path.suffix in STAMPED]

    def contents(self, inputs: Sequence[Path]) -> dict[str, str]:
        """The digests of the inputs, and of the checkpoints behind them."""
        made, outside = self._sort_inputs(inputs)
        earlier = (item for one in self._behind(inputs) for item in one.inputs.items())
        contents = {name: was for name, was in earlier if name.startswith("checkpoints/")}
        contents |= {self.name(path): self.content(path) for path in made}
        return contents | {f"outside/{path.name}": file_digest(path) for path in outside}

    def _sort_inputs(self, inputs: Sequence[Path]) -> tuple[list[Path], list[Path]]:
        """Other jobs' results, and files from outside. A Python file counts as code, and is in neither."""
        names = {path: self.name(path) for path in inputs if path.suffix != ".py"}
        made = [path for path, name in names.items() if _MADE.fullmatch(name)]
        return made, [
            p for p, name in names.items() if not (_MADE.fullmatch(name) or name.startswith(FINISHED))
        ]


def _content_digest(path: Path) -> str:
    if path.suffix != ".safetensors":
        return file_digest(path)
    from arithmoscope.store.checkpoints import checkpoint_digest  # it loads NumPy, which many jobs can spare

    return checkpoint_digest(path)

"""A figure's or a table's caption, for `snakemake --report`."""

import re
from dataclasses import dataclass
from pathlib import Path

from arithmoscope.store.records import read_record


@dataclass(frozen=True)
class Caption:
    """A param that is the same from run to run, and reads the job's record only when it is shown."""

    record: str

    @property
    def title(self) -> str:
        return self._read("title")

    @property
    def rst(self) -> str:
        return re.sub(r"([\\*`|_])", r"\\\1", f"{self.title}. {self._read('caption')}")

    def _read(self, key: str) -> str:
        return read_record(Path(self.record))[0][key]

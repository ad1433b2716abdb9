"""A figure's or a table's caption, for `snakemake --report`."""

import re
from dataclasses import dataclass
from pathlib import Path

from arithmoscope.store.records import read_record

WORD_JOINER = "\u2060"  # has no width, and shows nothing


@dataclass(frozen=True)
class Caption:
    """A param that is the same from run to run, and reads the job's record only when it is shown."""

    record: str

    @property
    def title(self) -> str:
        """The title, as a label that Snakemake's report shows as it was written.

        Snakemake takes `{x}` in a label for a wildcard, and puts the label in a script, which `</` or `<!`
        could end or hide. It has no escape for either, so an invisible character parts them.
        """
        return re.sub(r"(\{|<(?=[/!]))", rf"\1{WORD_JOINER}", self._read("title"))

    @property
    def rst(self) -> str:
        """The title and the caption, as one paragraph of reStructuredText with no markup in it."""
        words = f"{self._read('title')}. {self._read('caption')}".split()
        return re.sub(r"([^\w ]|_)", r"\\\1", " ".join(words))

    def _read(self, key: str) -> str:
        return read_record(Path(self.record))[0][key]

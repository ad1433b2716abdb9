"""The README's table of readings, from a published verdicts.csv: `python -m arithmoscope.report.readme`."""

import csv
import re
from pathlib import Path

from arithmoscope.report.markdown import readings_table
from arithmoscope.store.atomic import write_atomically

BLOCK = re.compile(r"(<!-- Readings from (\S+) -->\n).*?(<!-- End of readings -->)", re.DOTALL)


def with_readings(readme: Path) -> str:
    """The page, with each marked block filled from the file that its first mark names."""

    def fill(block: re.Match[str]) -> str:
        start, source, end = block.groups()
        with (readme.parent / source).open(encoding="utf-8", newline="") as file:
            return f"{start}\n{readings_table(csv.DictReader(file))}\n{end}"

    return BLOCK.sub(fill, readme.read_text(encoding="utf-8"))


if __name__ == "__main__":
    write_atomically(Path("README.md"), with_readings(Path("README.md")))

"""The report's page."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

VERDICTS = {
    "holds": "The 95% interval over independently trained networks lies inside the criterion.",
    "differs": "The interval lies wholly outside it.",
    "inconclusive": "The interval straddles the criterion's edge, or the row says why it settles nothing.",
    "provisional: holds": "Too few networks for an interval: the number meets the criterion.",
    "provisional: differs": "Too few networks for an interval: the number does not meet the criterion.",
    "not run": "This scale leaves it out, or the row says why it has no verdict.",
}


def render(
    scale: str,
    rows: Sequence[Mapping[str, Any]],
    studies: Sequence[Mapping[str, Any]],
    libraries: Mapping[str, str],
) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = lambda value: format(value, ".4g")
    return environment.get_template("report.html").render(
        scale=scale,
        rows=rows,
        studies=studies,
        libraries=libraries,
        verdicts=VERDICTS,
        counts=Counter(row["verdict"] for row in rows),
    )

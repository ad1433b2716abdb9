"""The files that are not Python modules: templates, rules, the pages on methods and shipped results."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
TEMPLATES = PACKAGE / "report" / "templates"
# A wheel carries the Snakefile, the rules, the profiles and the methods inside the package.
WORKFLOW = PACKAGE / "_workflow" if (PACKAGE / "_workflow").is_dir() else PACKAGE.parents[1]
METHODS = [
    WORKFLOW / "docs" / f"{name}.md"
    for name in ("modular", "networks", "painting", "painter", "experiments", "readings")
]
# Shipped, so that `claims`, `paint` and `lab` have something to show before anything is trained.
PUBLISHED_VERDICTS = WORKFLOW / "docs" / "results" / "verdicts.json"
SHIPPED_PAINTERS = WORKFLOW / "painters"

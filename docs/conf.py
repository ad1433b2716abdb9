"""How Sphinx builds the manual as a site (`make site`). Its source folder is the repository's root."""

import textwrap
from typing import Any

from typer.testing import CliRunner

from arithmoscope.cli.main import app as cli

project = "arithmoscope"
root_doc = "docs/index"
include_patterns = ["README.md", "CHANGELOG.md", "docs/**", "examples/README.md", "painters/README.md"]
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
myst_heading_anchors = 4
autodoc_typehints = "none"
default_role = "literal"
html_theme = "furo"
html_title = project


def add_commands(app: Any, page: str, source: list[str]) -> None:
    if page == "docs/commands":
        for name in (command.callback.__name__ for command in cli.registered_commands if command.callback):
            text = CliRunner().invoke(cli, [name, "--help"], prog_name=project).output
            source[0] += (
                f"\n{name}\n{'-' * len(name)}\n\n.. code-block:: text\n\n{textwrap.indent(text, '   ')}"
            )


def setup(app: Any) -> None:
    app.connect("source-read", add_commands)

"""The manual's pages on methods: as HTML for the report, and which of their sections explains each claim."""

import re
from collections.abc import Iterable
from pathlib import Path

from markdown_it import MarkdownIt

HEADING = re.compile(r"^#+ (.+)$", re.MULTILINE)
CLAIMS = re.compile(r"\bClaims: ([^.]+)\.")
CLAIM_RANGE = re.compile(r"([A-Z])(\d+)(?:–[A-Z](\d+))?")
LINK_TO_FILE = re.compile(r'<a href="(?!https?:|#)([^"#]+)(#[^"]*)?">(.*?)</a>', re.DOTALL)


def slug(heading: str) -> str:
    """The anchor that GitHub gives a heading."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def method_anchors(pages: Iterable[Path]) -> dict[str, tuple[str, str]]:
    """Each claim's page and anchor, from a sentence such as `Claims: P13–P15, P25.` under a heading."""
    anchors: dict[str, tuple[str, str]] = {}
    for page in pages:
        parts = HEADING.split(page.read_text(encoding="utf-8"))
        for heading, text in zip(parts[1::2], parts[2::2], strict=True):
            listed = " ".join(CLAIMS.findall(text))
            for letter, first, last in CLAIM_RANGE.findall(listed):
                for number in range(int(first), int(last or first) + 1):
                    anchors[f"{letter}{number}"] = (page.stem, slug(heading))
    return anchors


def as_html(page: Path, beside: Iterable[str]) -> str:
    """Render a page of the manual.

    Links to the pages `beside` it stay links. Those to any other file become plain text.
    """
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    names = set(beside)
    html = markdown.render(page.read_text(encoding="utf-8"))
    html = LINK_TO_FILE.sub(lambda match: _link(match, names), html)
    html = re.sub(r"<(h\d)>(.*?)</\1>", _add_anchor, html)
    html = html.replace("<table>", '<div class="scroll" tabindex="0"><table>')
    return html.replace("</table>", "</table></div>")


def _link(match: re.Match[str], names: set[str]) -> str:
    file, anchor, text = match.groups("")
    name = file.removesuffix(".md")
    return f'<a href="{name}.html{anchor}">{text}</a>' if name in names else text


def _add_anchor(match: re.Match[str]) -> str:
    tag, inner = match.groups()
    words = re.sub("<[^>]+>", "", inner)
    return f'<{tag} id="{slug(words)}">{inner}</{tag}>'

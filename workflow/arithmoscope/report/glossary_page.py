"""The manual's glossary: `python -m arithmoscope.report.glossary_page > docs/glossary.md`."""

from arithmoscope.claims.glossary import TERMS, UNMARKED_TERMS
from arithmoscope.report.tables import as_markdown

INTRODUCTION = """\
# Glossary

These are the terms of the two papers and our own. [The background](background.md) introduces the main ones.

<!-- This page is the output of `python -m arithmoscope.report.glossary_page`. Edit claims/glossary.py. -->

"""


def glossary_page() -> str:
    """Write every term and its meaning as a Markdown table, in alphabetical order."""
    meanings = {name: term.meaning for name, term in TERMS.items()} | UNMARKED_TERMS
    rows = [{"Term": name, "Meaning": meanings[name]} for name in sorted(meanings, key=str.casefold)]
    return INTRODUCTION + as_markdown(rows)


if __name__ == "__main__":
    print(glossary_page(), end="")

"""The manual's glossary."""

from checkout import REPO

from arithmoscope.claims.glossary import TERMS, UNMARKED_TERMS
from arithmoscope.report.glossary_page import glossary_page


def test_the_manual_has_the_glossary_as_it_is_declared():
    assert (REPO / "docs/glossary.md").read_text(encoding="utf-8") == glossary_page()


def test_a_term_has_one_meaning():
    assert TERMS.keys().isdisjoint(UNMARKED_TERMS)

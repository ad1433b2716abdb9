"""The code blocks of the manual."""

import re

from checkout import REPO


def blocks(page, language):
    text = (REPO / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def block(page, language, holding):
    (found,) = [code for code in blocks(page, language) if holding in code]
    return found

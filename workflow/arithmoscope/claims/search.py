"""The words by which a claim is found, and whether a search finds it."""

import re

from arithmoscope.claims.glossary import ANY_TERM, TERMS, term_of

OPERATIONS = {
    r"\+": "addition plus",
    "−": "subtraction minus",
    "×": "multiplication multiply times",
    "÷": "division divide",
}
SUBJECTS = {"modular": "manifolds addition", "painting": "arithmetic"}  # what all a paper's claims are about
TYPED = {"*": "×", "x": "×", "/": "÷", "-": "−"}
CLAIM_ID = re.compile(r"[mpe]\d+")


def search_words(claim_id: str, study: str, *texts: str) -> str:
    """A claim's id and the words of its texts, with everyday words for its subject, terms and operators."""
    text = " ".join([claim_id, study, *texts])
    also = [SUBJECTS.get(study, "")]
    also += [TERMS[term_of(match)].also for match in ANY_TERM.finditer(text)]
    # An operator counts where it is named, and not inside a formula such as a − b.
    also += [words for sign, words in OPERATIONS.items() if re.search(rf"(?<![abr] ){sign}(?![\w\d])", text)]
    return " ".join(dict.fromkeys(_split(" ".join([text, *also]))))


def matches(query: str, words: str) -> bool:
    """Whether a search finds the claim that has these `words`, of which the first is its id.

    Each word of the query must be found. If the query has ids such as P1, one must be the claim's.
    """
    claim_words = words.split()
    asked = _split(" ".join(TYPED.get(word, word) for word in query.lower().split()))
    ids = [word for word in asked if CLAIM_ID.fullmatch(word)]
    if ids and claim_words[0] not in ids:
        return False
    return all(_is_found(word, claim_words) for word in asked if word not in ids)


def _is_found(word: str, claim_words: list[str]) -> bool:
    """A number must be the claim's own, or stand whole in its text. Any other word may begin a longer one."""
    if word.isdecimal():
        return word == claim_words[0][1:] or word in claim_words
    return any(known.startswith(word) for known in claim_words)


def _split(text: str) -> list[str]:
    return re.findall(r"[^\W_]+|[+−×÷]", text.lower())

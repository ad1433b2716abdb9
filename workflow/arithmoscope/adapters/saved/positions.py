"""At which of the saved token positions the answer is computed."""

from collections.abc import Callable

from arithmoscope.adapters.saved.doubts import share_of_answer
from arithmoscope.adapters.saved.tokens import SavedTokens
from arithmoscope.errors import UserError
from arithmoscope.option_names import option
from arithmoscope.recordings.recording import Layer
from arithmoscope.tasks.task import Task

SOLVES, FAILS = 0.9, 0.5  # accuracies
ONLY_THE_ANSWER = 0.95  # a share of the variance


def usual_position(count: int, tokens: SavedTokens | None) -> int:
    """The last of `count` positions, or the one before the answer if the rows hold that."""
    if tokens and tokens.position is not None and count == tokens.length:
        return tokens.position
    return count - 1


def solving_position(count: int, usual: int, accuracy_at: Callable[[int], float]) -> int:
    """The position to read: the usual one, unless the logits fail there and solve the task at another."""
    if accuracy_at(usual) >= FAILS:
        return usual
    solving = [position for position in range(count) if position != usual and accuracy_at(position) >= SOLVES]
    if len(solving) > 1:
        raise UserError(
            f"The logits fail at position {usual}, and solve the task at {' and '.join(map(str, solving))}. "
            f"Say which to read with {option('position')}."
        )
    return solving[0] if solving else usual


def doubts_about_position(name: str, last: Layer, before: Callable[[], Layer], task: Task) -> list[str]:
    """A warning if only the last position depends on the answer alone.

    Where the answer is itself a token, its position looks like a Clock.
    """
    if share_of_answer(last, task) < ONLY_THE_ANSWER or share_of_answer(before(), task) >= ONLY_THE_ANSWER:
        return []
    return [
        f"At its last position {name} depends on the answer alone. If the answer was the last token, that is "
        f"no Clock: read the position before it with {option('position', -2)}, or save the tokens or the "
        "logits too."
    ]

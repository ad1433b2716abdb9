"""A progress bar for work that a user waits on, in a terminal or a notebook."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.markup import escape
from rich.progress import Progress


@contextmanager
def progress_bar(total: int) -> Iterator[Callable[[int, str], None]]:
    """Show a progress bar, and give a function to call with how much is done and a few words.

    In a log, only the last state is written.
    """
    with Progress(console=Console(stderr=True), redirect_stdout=False) as progress:
        bar = progress.add_task("", total=total)
        yield lambda done, words: progress.update(bar, completed=done, description=escape(words))
        progress.update(bar, completed=total, description="done")

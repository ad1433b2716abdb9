"""The one kind of error that is shown to users without a traceback."""


class UserError(ValueError):
    """Something the user can put right. The message names the cause and, where there is one, the remedy."""

    def _render_traceback_(self) -> list[str]:
        """Give what a notebook shows in place of the traceback."""
        return [f"UserError: {self}"]


class NotFinite(UserError):
    """A model's values are NaN or infinite, as those of one that diverged are."""

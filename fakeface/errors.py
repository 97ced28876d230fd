"""The errors that reach users as a message, with no traceback."""

from collections.abc import Collection


class UserError(Exception):
    """A problem that the user can fix. The text names the file or setting, and what to do."""


class UnreadableFile(Exception):
    """Of one file among many. The text is the reason, to be shown after the file's name."""


def require_known(name: str, known: Collection[str], kind: str) -> None:
    if name not in known:
        raise UserError(f"Unknown {kind} '{name}'. Choose from: {', '.join(known)}.")

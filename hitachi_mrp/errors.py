"""Failures that a user can mend. The command line prints them as one line, without a traceback."""

import errno
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError  # slow to import, and `--help` imports this module


class UserError(Exception):
    """The input or the settings are wrong."""


class UnavailableError(UserError):
    """Data, weights or a tool are unavailable."""


class TryLaterError(UserError):
    """A server is limiting requests, or failing. A rerun can succeed, so nothing should stand in."""


class ToyModelWarning(UserWarning):
    """A model was trained on too little data to parse well."""


def escaped(message: str) -> str:
    """Show a message's control characters as escapes, so that a user's file cannot drive the terminal.

    Line breaks and tabs stay, as a message may have several lines.
    """
    return "".join(each if each.isprintable() or each in "\n\t" else repr(each)[1:-1] for each in message)


def first_problem(error: "ValidationError") -> str:
    """Pydantic's report, cut to one line that names the key and the cause."""
    problem = error.errors()[0]
    key = ".".join(str(part) for part in problem["loc"])
    cause = problem["msg"].removeprefix("Value error, ")
    return f"{key}: {cause}" if key else cause


def lack_of_room(error: BaseException | None) -> int | None:
    """The number of the full-disk error that this is, or that it followed from."""
    while error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            return error.errno
        error = error.__context__
    return None

"""Failures that a user can mend. The command line prints them as one line, without a traceback."""

from pydantic import ValidationError


class UserError(Exception):
    """Bad input or settings."""


class UnavailableError(UserError):
    """Data, weights or a tool that could not be had."""


def first_problem(error: ValidationError) -> str:
    """Pydantic's report, cut to one line that names the key and the cause."""
    problem = error.errors()[0]
    key = ".".join(str(part) for part in problem["loc"])
    cause = problem["msg"].removeprefix("Value error, ")
    return f"{key}: {cause}" if key else cause

"""The one error that is shown to a user without a traceback."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


class UserError(ValueError):
    """A mistake that the user can mend. The message names the cause and the remedy."""


@contextmanager
def explaining_os_errors(failure: str, remedy: str) -> Iterator[None]:
    """Turn an OSError, such as a full disk, into a UserError that reads "failure (the system's reason); remedy"."""
    try:
        yield
    except OSError as error:
        raise UserError(f"{failure} ({error.strerror}); {remedy}") from error


@contextmanager
def exit_on_user_error() -> Iterator[None]:
    """End a command with one message and status 2 if its input is bad or a file can't be used."""
    try:
        yield
    except BrokenPipeError:
        raise
    except (UserError, OSError) as error:
        print(f"headgen: {error}", file=sys.stderr)
        raise SystemExit(2) from None

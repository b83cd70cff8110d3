"""Failures that a person can fix. Each message is one sentence with the cause and the remedy."""

import difflib
from collections.abc import Iterable


class CrofterError(Exception):
    """Shown to the user as it is, with no traceback."""

    exit_status = 1


class UsageError(CrofterError):
    """Bad arguments, settings or rules."""

    exit_status = 2


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A hint to append to a sentence, or nothing when no choice is close."""
    by_lower = {choice.lower(): choice for choice in choices}
    close = difflib.get_close_matches(word[:100].lower(), by_lower, n=3, cutoff=0.7)
    return f" (did you mean {' or '.join(by_lower[match] for match in close)}?)" if close else ""

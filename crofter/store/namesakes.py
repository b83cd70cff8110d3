"""Records with one name. A name that is taken in private must look free to others, or guessing would confirm it."""

from collections.abc import Iterable
from itertools import count

from crofter.core.audience import EVERYONE, Audience


def preference(audience: Audience, listeners: Audience) -> tuple[bool, bool]:
    """A sort key: to listeners, a name means their own record first, and then the public one."""
    return audience != listeners, audience != EVERYONE


def first_free(taken: Iterable[int]) -> int:
    numbers = set(taken)
    return next(number for number in count() if number not in numbers)

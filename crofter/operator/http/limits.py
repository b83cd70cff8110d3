"""How large, how deep and how frequent the operator's requests may be."""

from crofter.core.errors import UsageError
from crofter.operator.verbs import VERBS

LARGEST_REQUEST = 64 * 1024
LARGEST_UPLOAD = 8 * 1024 * 1024
DEEPEST_REQUEST = 32
MOST_REQUESTS, REQUEST_SECONDS = 5000, 10

TOO_DEEP = f"The request is nested more than {DEEPEST_REQUEST} deep; flatten it."
TOO_MANY = f"The API takes {MOST_REQUESTS:,} requests in {REQUEST_SECONDS} seconds; wait, and ask less often."


def largest_request(verb: str) -> int:
    return LARGEST_UPLOAD if verb in VERBS and VERBS[verb].upload else LARGEST_REQUEST


def too_large(verb: str) -> str:
    return f"The request is larger than {largest_request(verb) // 1024:,} KB; shorten it."


def check_nesting(value: object, depth: int = 1) -> None:
    if isinstance(value, dict | list):
        if depth > DEEPEST_REQUEST:
            raise UsageError(TOO_DEEP)
        for inner in value.values() if isinstance(value, dict) else value:
            check_nesting(inner, depth + 1)

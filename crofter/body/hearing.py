"""Who said what. A speaker is verified only when the packet named their UUID; display text proves nothing."""

import re
from dataclasses import dataclass

from crofter.core.values import Json

_NAME = r"(?P<speaker>\w{3,16})"
_WHISPERS = [re.compile(rf"{_NAME} whispers(?: to you)?: (?P<text>.+)")]
_FORMATS = [re.compile(rf"<{_NAME}> (?P<text>.+)")]


@dataclass(frozen=True)
class Heard:
    speaker: str
    text: str
    verified: bool
    private: bool


def understand(line: Json) -> Heard | None:
    """The speech in a line from the bridge, or None for a notice from the server."""
    if line["sender"]:
        return Heard(line["sender"], " ".join(line["body"].split()), verified=True, private=line["private"])
    for pattern in (*_WHISPERS, *_FORMATS):
        if match := pattern.match(line["text"]):
            return Heard(match["speaker"], match["text"], verified=False, private=pattern in _WHISPERS)
    return None

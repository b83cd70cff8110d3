"""Text as Telegram measures and reads it."""

import re

LONGEST_TEXT = 4096
LONGEST_CAPTION = 1024

# Even in plain text, Telegram makes links of commands, mentions and whatever looks like an address.
_LINKLIKE = re.compile(r"(?<!\w)/\w|@\w|://|[^\W_]\.[^\W\d_]{2}|\d\.\d+\.\d+\.\d")


def length(text: str) -> int:
    """In UTF-16 units."""
    return len(text.encode("utf-16-le", "replace")) // 2


def split(text: str) -> list[str]:
    """Pieces that each fit a message, cut at a line's end where there is one, else at a space."""
    pieces = []
    while text := text.strip():
        end = min(len(text), LONGEST_TEXT)
        while (excess := length(text[:end]) - LONGEST_TEXT) > 0:
            end -= (excess + 1) // 2
        if end < len(text):
            end = next((cut for mark in "\n " if (cut := text.rfind(mark, end // 2, end)) > 0), end)
        pieces.append(text[:end].rstrip())
        text = text[end:]
    return pieces


def inert_spans(text: str, tappable: list[str]) -> list[tuple[int, int]]:
    """The offset and length of each part to send as code, which Telegram never makes a link of."""
    spans = [
        (length(text[: word.start()]), length(word[0]))
        for word in re.finditer(r"\S+", text)
        if _LINKLIKE.search(word[0]) and word[0].rstrip(".,;:") not in tappable
    ]
    # Telegram heeds only a hundred in one message.
    return spans if len(spans) <= 100 else [(0, length(text))]

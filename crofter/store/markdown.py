"""Text from players and models, made safe to stand in Markdown."""

import re


def inert(text: str) -> str:
    """One line that renders as the text itself: no link, image, tag, emphasis or mention."""
    line = "".join(letter for letter in " ".join(text.split()) if letter.isprintable())
    return re.sub(r"[\\`*\[\]<>#|~@&]|(?<![^\W_])_|_(?![^\W_])|:(?=//)", lambda mark: f"\\{mark[0]}", line)

"""Keeps passwords, keys and tokens out of whatever is written or said."""

from collections.abc import Iterable
from typing import Any

HIDDEN = "[secret]"
# Local servers take any key, and hiding a placeholder such as "x" would garble every word.
SHORTEST_SECRET = 5


class Secrets:
    def __init__(self, values: Iterable[str] = ()) -> None:
        self._values = sorted((value for value in values if len(value) >= SHORTEST_SECRET), key=len, reverse=True)

    def hide(self, text: str) -> str:
        for value in self._values:
            text = text.replace(value, HIDDEN)
        return text

    def hide_within(self, data: Any) -> Any:
        if isinstance(data, str):
            return self.hide(data)
        if isinstance(data, dict):
            return {key: self.hide_within(value) for key, value in data.items()}
        if isinstance(data, list | tuple):
            return [self.hide_within(value) for value in data]
        return data

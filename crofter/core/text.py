"""Text that came as JSON may hold half of a surrogate pair, which no file, request or terminal can encode."""

from typing import Any


def well_formed(data: Any) -> Any:
    """JSON data with a question mark for each such half."""
    if isinstance(data, str):
        return data if data.isascii() else data.encode(errors="replace").decode()
    if isinstance(data, dict):
        return {well_formed(key): well_formed(value) for key, value in data.items()}
    return [well_formed(each) for each in data] if isinstance(data, list | tuple) else data

"""Refuses, before anything is written, state that a newer release has used."""

import contextlib
import json
from pathlib import Path

from pydantic import BaseModel

from crofter.core.home import Home
from crofter.store import disk, json_file, lines

_STAMP = "format.json"
# One is made again at each start, and the other is a cache.
_REPLACEABLE = ("control.json", "runs.checkpoint.json")


class _Stamp(BaseModel):
    """Only a version. It speaks for the whole folder, and so for the files that are prose or pictures."""

    v: int = 0


def refuse_newer(home: Home, server: str) -> None:
    """Reads only the ends of files, so it takes no longer after years. Deeper files are checked as they are read."""
    later_worlds = (home.state / server).glob("worlds/*")
    for folder in (home.state, home.state / server, home.skill_state, home.state / "_telegram", *later_worlds):
        for path in folder.glob("*.json*"):
            with contextlib.suppress(OSError, ValueError, RecursionError):
                _check(path)


def stamp(home: Home) -> None:
    """From here on, an older release keeps off the folder."""
    if json_file.read(home.state / _STAMP, _Stamp).v != disk.FORMAT:
        json_file.write(home.state / _STAMP, _Stamp())


def _check(path: Path) -> None:
    if path.suffix == ".jsonl":
        lines.last(path)
    elif path.suffix == ".json" and path.name not in _REPLACEABLE:
        record = json.loads(path.read_bytes())
        disk.check_version(path, record if isinstance(record, dict) else {})

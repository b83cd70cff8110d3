"""Tells the operator when a file that they saved is broken, or is not yet in force."""

import asyncio
import contextlib
from collections.abc import Iterator
from pathlib import Path

from crofter.core.errors import UsageError
from crofter.core.home import Home
from crofter.core.prompts import check_prompts, own_files
from crofter.core.rules import load_rules
from crofter.core.settings import load_settings
from crofter.operator.service import Operator

LOOK_SECONDS = 3
_RESTART = "has changed, and is not in force until you restart Crofter."


async def watch_edits(operator: Operator) -> None:
    home = operator.bot.home
    told = seen = _stamps(home)
    while True:
        await asyncio.sleep(LOOK_SECONDS)
        before, seen = seen, _stamps(home)
        # A file that is still changing may be half written.
        if seen == before and seen != told:
            changed, told = {path for path, _ in seen ^ told}, seen
            for sentence in dict.fromkeys(news for path in sorted(changed) for news in _news_of(path, operator)):
                operator.bot.journal.note("tell_operator", topic="files", text=sentence)


def _stamps(home: Home) -> set[tuple[Path, int]]:
    stamps = set()
    for path in (home.env_file, home.rules_file, *own_files(home)):
        with contextlib.suppress(OSError):
            stamps.add((path, path.stat().st_mtime_ns))
    return stamps


def _news_of(path: Path, operator: Operator) -> Iterator[str]:
    home = operator.bot.home
    try:
        if path == home.rules_file:
            if load_rules(path) != operator.services.rules:
                yield f"{path.name} {_RESTART}"
        elif path == home.env_file:
            yield from load_settings(path)[1]
            yield f"{path.name} {_RESTART}"
        else:
            yield from check_prompts(home)
            # The texts for the model are read at each use.
            if path.parent.name == "phrases":
                yield f"{path.name} {_RESTART}"
    except UsageError as error:
        yield f"{error} Crofter will not start again until that is fixed."

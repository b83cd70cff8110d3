"""A cache that keeps the start quick when most lines of a long file are outdated by later ones.

A digest holds what still matters of the file up to some offset. The file itself stays whole.
"""

import asyncio
import contextlib
import json
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from crofter.core.clock import Clock
from crofter.core.values import Json
from crofter.store import disk, lines

Condense = Callable[[Iterable[Json]], list[Json]]
"""Returns fewer records with the same result, whatever is appended to them."""

LONGEST_TAIL = 64 * 1024
REFRESH_SECONDS = 3600
# A digest recognises its file by so many bytes before its offset.
_ENDING = 400


@dataclass(frozen=True)
class Digest:
    path: Path
    condense: Condense
    edition: int = 0
    """Raised when `condense` comes to keep more, so that a digest that lacks it is made again."""
    # It is refreshed in a thread, which must not save what it read of a file that has since been rewritten.
    _lock: threading.Lock = field(default_factory=threading.Lock, compare=False)

    def read(self) -> list[Json]:
        """Records that give the same result as the whole file."""
        with self._lock:
            kept, start = self._recall()
            end = lines.end_of_last(self.path)
            if end - start > LONGEST_TAIL:
                kept, start = self.condense(chain(kept, lines.read(self.path, start=start, end=end))), end
                self._save(kept, end)
            return [*kept, *lines.read(self.path, start=start)]

    def rewrite(self, records: Sequence[Json], *, after: bytes = b"") -> None:
        """Replaces the file, and leaves no digest of the old one. Raises `CannotWrite`."""
        with self._lock:
            try:
                self._file.unlink(missing_ok=True)
            except OSError as error:
                raise disk.cannot_write(self._file, error) from None
            if records or self.path.exists():
                lines.rewrite(self.path, records, after=after)

    @property
    def _file(self) -> Path:
        return self.path.with_suffix(".digest")

    def _recall(self) -> tuple[list[Json], int]:
        with contextlib.suppress(OSError, ValueError, TypeError, KeyError):
            saved = json.loads(self._file.read_bytes())
            is_current = saved["v"] == disk.FORMAT and saved.get("edition", 0) == self.edition
            if is_current and saved["ending"] == self._ending(saved["offset"]):
                return saved["records"], saved["offset"]
        return [], 0

    def _save(self, records: list[Json], offset: int) -> None:
        with contextlib.suppress(OSError):
            saved = {"v": disk.FORMAT, "offset": offset, "ending": self._ending(offset), "records": records}
            disk.replace(self._file, json.dumps(saved | {"edition": self.edition}).encode(), sync=False)

    def _ending(self, offset: int) -> str:
        with self.path.open("rb") as file:
            file.seek(max(0, offset - _ENDING))
            return file.read(min(offset, _ENDING)).hex()


async def keep_fresh(digests: Sequence[Digest], clock: Clock) -> None:
    """Runs until it is cancelled, so that the start after a run of months is as quick as any."""
    while True:
        await clock.sleep(REFRESH_SECONDS)
        for digest in digests:
            await asyncio.to_thread(digest.read)

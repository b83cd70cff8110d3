"""The latest pictures, as files that a person or another program can open."""

import base64
from dataclasses import dataclass
from pathlib import Path

from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.core.values import Json
from crofter.sight.map.tiles import keep_newest
from crofter.store import disk

KEPT_OF_A_KIND = 20


@dataclass(frozen=True)
class Picture:
    png: bytes
    caption: str
    path: Path

    def to_json(self) -> Json:
        return {"png": base64.b64encode(self.png).decode(), "path": str(self.path), "caption": self.caption}


class PictureFiles:
    def __init__(self, folder: Path, clock: Clock) -> None:
        self._folder = folder
        self._clock = clock

    def keep(self, kind: str, png: bytes, caption: str) -> Picture:
        path = self._folder / f"{kind}-{self._clock.now().strftime('%Y%m%d-%H%M%S-%f')[:-3]}.png"
        try:
            disk.replace(path, png, sync=False)
            keep_newest(self._folder, f"{kind}-*.png", KEPT_OF_A_KIND)
        except OSError as error:
            raise CrofterError(f"Cannot write {path} ({error.strerror}); free some space.") from None
        return Picture(png, caption, path)

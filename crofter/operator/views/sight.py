"""Views for pictures: a sketch where the terminal has the colours for one."""

import base64
import io
from collections.abc import Iterator
from dataclasses import dataclass

from rich.color import Color
from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.segment import Segment
from rich.style import Style

from crofter.core.values import Json
from crofter.operator.views import plain

_WIDEST, _TALLEST = 80, 24


def picture(data: Json) -> RenderableType:
    return Group(_Sketch(data["png"]), plain(data["caption"]))


@dataclass
class _Sketch:
    png: str

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Segment]:
        """Two pixels to a letter, one above the other."""
        if console.color_system not in ("256", "truecolor") or console.no_color or options.ascii_only:
            return
        from PIL import Image

        image = Image.open(io.BytesIO(base64.b64decode(self.png))).convert("RGB")
        image.thumbnail((min(_WIDEST, options.max_width), 2 * _TALLEST))
        channels = image.tobytes()
        colours = [Color.from_rgb(*channels[at : at + 3]) for at in range(0, len(channels), 3)]
        for row in range(0, image.height - 1, 2):
            for at in range(row * image.width, (row + 1) * image.width):
                yield Segment("▀", Style(color=colours[at], bgcolor=colours[at + image.width]))
            yield Segment.line()

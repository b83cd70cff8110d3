"""The optional renderer's process. It starts when a picture is wanted, and stops when none has been for a while."""

import asyncio
import base64
import os
import shutil

from crofter.core.child import Child, ChildGone, ChildRefused
from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.core.node import node_binary, node_environment, packages_folder
from crofter.core.shipped import shipped
from crofter.core.tasks import Tasks
from crofter.core.values import Json

UNUSED_SECONDS = 180
_SLOWEST_WALL_SECONDS = 90
_BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)


def find_chromium() -> str | None:
    named = os.environ.get("CROFTER_CHROMIUM")
    return next(filter(None, map(shutil.which, [named] if named else _BROWSERS)), None)


def missing() -> str | None:
    """What to install, as a sentence; None when nothing is missing."""
    steps = []
    if not find_chromium():
        steps.append("install Chromium (`apt install chromium`, or name one in CROFTER_CHROMIUM)")
    if not packages_folder("renderer").is_dir():
        steps.append("run `crofter look --install`")
    return f"Pictures need the renderer, which is not installed: {' and '.join(steps)}." if steps else None


class Renderer:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._child: Child | None = None
        self._busy = asyncio.Lock()
        self._idle_timer = Tasks()

    async def render(self, scenery: Json) -> bytes:
        """A PNG of what `bridge/senses/view.js` described, or `CrofterError`."""
        async with self._busy:
            await self._idle_timer.cancel_all()
            try:
                async with Clock.wall_timeout(_SLOWEST_WALL_SECONDS):
                    png = await (await self._running()).request("render", chromium=find_chromium(), scenery=scenery)
            except BaseException as error:
                # It may be in mid-frame, so the next picture gets a new one.
                await self._end_child()
                if isinstance(error, TimeoutError | ChildGone | ChildRefused):
                    cause = " ".join(str(error).split())[:300].rstrip(".") or f"no picture in {_SLOWEST_WALL_SECONDS} s"
                    raise CrofterError(f"The renderer failed ({cause}); check that Chromium runs here.") from None
                raise
            self._idle_timer.start(self._stop_when_unused())
        return base64.b64decode(png)

    async def stop(self) -> None:
        await self._idle_timer.cancel_all()
        await self._end_child()

    async def _running(self) -> Child:
        def forget(event: Json) -> None:
            if self._child is child:
                self._child = None

        if not self._child:
            command = [node_binary(), shipped("renderer/main.js")]
            child = self._child = await Child.start("renderer", command, node_environment("renderer"), forget)
        return self._child

    async def _stop_when_unused(self) -> None:
        await self._clock.sleep(UNUSED_SECONDS)
        await self._end_child()

    async def _end_child(self) -> None:
        child, self._child = self._child, None
        if child:
            await child.stop()

"""First-person pictures, and the budget and cool-down on those that the mind takes."""

import math
from collections import deque
from pathlib import Path
from typing import TypedDict

from crofter.body.body import Body
from crofter.body.operations import CameraAim, Query
from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.core.values import Ended, Json, Outcome, Position, Status
from crofter.sight import renderer
from crofter.sight.picture_files import Picture, PictureFiles

_HOUR = 3600


class Scenery(TypedDict):
    """The part that Python reads. renderer/scenery.d.ts has the rest."""

    camera: Json
    facing: str
    biome: str
    is_day: bool


class SceneryQuery(Query[Scenery]):
    aim: CameraAim


class Camera:
    def __init__(self, folder: Path, body: Body, clock: Clock, looks_an_hour: int, cool_down: float) -> None:
        self.renderer = renderer.Renderer(clock)
        self._pictures = PictureFiles(folder, clock)
        self._body = body
        self._clock = clock
        self._looks_an_hour = looks_an_hour
        self._cool_down = cool_down
        self._looks: deque[float] = deque(maxlen=looks_an_hour)

    async def look(self, aim: CameraAim) -> Picture:
        """Raises `CrofterError` without the renderer, and `Ended` off the server. It spends no budget."""
        if missing := renderer.missing():
            raise CrofterError(missing)
        scenery = await self._body.ask(SceneryQuery(aim=aim))
        png = await self.renderer.render({**scenery})
        eye = scenery["camera"]["eye"]
        where = f"{Position(eye['x'], eye['y'] - 1.5, eye['z'])}, in {scenery['biome'].replace('_', ' ')}"
        night = "" if scenery["is_day"] else ", at night"
        return self._pictures.keep("look", png, f"Looking {scenery['facing']} from {where}{night}.")

    def spend(self) -> None:
        """Counts one look, or raises `Ended` with the reason that there can be none now."""
        if blocker := self.blocker():
            raise Ended(blocker.status, blocker.reason, blocker.detail, **blocker.evidence)
        self._looks.append(self._clock.monotonic())

    def blocker(self) -> Outcome | None:
        if missing := renderer.missing():
            return Outcome(
                Status.FAILED,
                "no_renderer",
                "I have no renderer for pictures; `view` works without one",
                {"problem": missing},
            )
        if not self._looks_an_hour:
            return Outcome(Status.REFUSED, "look_budget", "my operator allows me no pictures")
        now = self._clock.monotonic()
        if not self._left():
            minutes = math.ceil((self._looks[0] + _HOUR - now) / 60)
            return Outcome(Status.REFUSED, "look_budget", f"I have no pictures left for {minutes} min")
        if self._looks and (wait := self._looks[-1] + self._cool_down - now) > 0:
            return Outcome(Status.REFUSED, "look_cooling_down", f"I can take the next picture in {math.ceil(wait)} s")
        return None

    def allowance(self) -> str:
        """For the mind's prompt."""
        blocker, left = self.blocker(), f"{self._left()} of {self._looks_an_hour}"
        return blocker.detail if blocker else f"ready for what players show you; {left} left this hour"

    def _left(self) -> int:
        now = self._clock.monotonic()
        return self._looks_an_hour - sum(now - then < _HOUR for then in self._looks)

"""The goal of naming a place."""

from pydantic import PrivateAttr

from crofter.kernel.goals.goal import Goal
from crofter.kernel.goals.history import RunHistory
from crofter.kernel.places import PlaceName, known_places


class Named(Goal):
    """The bot knows a place by that name, and knew it before or named it itself. It does not say what is there."""

    word = "named"
    place: PlaceName
    _was_known: bool = PrivateAttr(False)

    def _is_known(self, history: RunHistory) -> bool:
        return self.place in known_places(history.services, history.now, history.job.origin.audience)

    async def begin(self, history: RunHistory) -> None:
        self._was_known = self._is_known(history)

    async def shortfall(self, history: RunHistory) -> str | None:
        if not self._is_known(history):
            return f"know no place called {self.place}"
        named = [evidence["name"] for _, evidence in history.verified("name_place")]
        # The first plot founds the base, and names it.
        is_earned = self._was_known or self.place in named or history.verified("plot")
        return None if is_earned else f"did not name {self.place} myself"

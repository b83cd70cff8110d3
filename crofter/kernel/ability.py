"""What an ability is: the one declaration in its folder's `__init__.py`, which says all that it offers."""

from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any

from crofter.kernel.action import Action
from crofter.kernel.gate import Hooks
from crofter.kernel.goals.goal import Goal
from crofter.kernel.scheduler import Routine
from crofter.kernel.services import Services


@dataclass(frozen=True)
class Ability:
    uses: tuple[str, ...] = ()
    """The other abilities whose code it imports. They are set up before it, and import-linter allows no others."""
    actions: tuple[type[Action], ...] = ()
    """Each becomes a `!command`, a call for the model, a `crofter do` and a function for skills."""
    goals: tuple[type[Goal], ...] = ()
    """What a skill's contract may promise."""
    routines: tuple[type[Routine], ...] = ()
    """What the bot takes up by itself."""
    parts: tuple[Callable[[Services], object], ...] = ()
    """Its records and listeners. Each is made once for a world, and found with `services.get(ItsClass)`."""
    background: tuple[Callable[[Services], Coroutine[Any, Any, None]], ...] = ()
    """Upkeep that runs until it is cancelled and never needs the body."""
    open_matters: Callable[[Services], list[str]] | None = None
    """Lines for the end of each day's diary."""
    hooks: Hooks = field(default_factory=Hooks)

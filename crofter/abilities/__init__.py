"""What the bot can do. Each folder here is one feature, and its `__init__.py` declares it as `ABILITY`.

They are found at the start, so a new one is listed nowhere else. docs/architecture.md shows how to add one.
"""

import importlib
import pkgutil
from functools import cache
from graphlib import TopologicalSorter

from crofter.kernel.ability import Ability
from crofter.kernel.action import Action
from crofter.kernel.goals.goal import Goal


@cache
def all_abilities() -> dict[str, Ability]:
    """By name, each after those that it uses."""
    found: dict[str, Ability] = {
        name: importlib.import_module(f"{__name__}.{name}").ABILITY for _, name, _ in pkgutil.iter_modules(__path__)
    }
    for name, ability in found.items():
        if missing := set(ability.uses) - found.keys():
            raise LookupError(f"the ability {name} uses {', '.join(sorted(missing))}, and there is no such folder")
    order = TopologicalSorter({name: ability.uses for name, ability in found.items()}).static_order()
    return {name: found[name] for name in order}


def all_actions() -> list[type[Action]]:
    return [action for ability in all_abilities().values() for action in ability.actions]


@cache
def all_goals() -> dict[str, type[Goal]]:
    """By their words, with the limits last."""
    goals = [goal for ability in all_abilities().values() for goal in ability.goals]
    return {goal.word: goal for goal in sorted(goals, key=lambda goal: goal.is_limit)}

"""The food that a skill may need in a later call, so that the bot does not eat it between two of them."""

import ast
from collections.abc import Iterable

from crofter.game import everyday
from crofter.game.almanac import Almanac
from crofter.learning.skill import Program

_USES_THINGS = frozenset({"craft", "smelt", "give", "sow", "use", "lure"})


def food_needed(program: Program, arguments: Iterable[object], goals: Iterable[object], almanac: Almanac) -> set[str]:
    """What its goals name; and if it uses things, what its code and arguments name, and what those are made of."""
    if "eat" in program.uses:
        # It sees to its meals itself.
        return set()
    words = list(goals)
    if program.uses & _USES_THINGS:
        constants = (node.value for node in ast.walk(ast.parse(program.code)) if isinstance(node, ast.Constant))
        words += [*arguments, *constants]
    named = {item for word in words if isinstance(word, str) for item in everyday.meanings(word, almanac.stack_sizes)}
    recipes = (recipe for item in named for recipe in almanac.recipes(item)) if "craft" in program.uses else ()
    makings = {item for recipe in recipes for choice in recipe.ingredients for item in choice}
    return (named | makings) & almanac.foods

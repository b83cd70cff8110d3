"""Abilities are found by their folders, and offer all that they define."""

import importlib
import pkgutil

import pytest

from crofter import abilities
from crofter.abilities import all_abilities, all_actions
from crofter.abilities.travel.actions import Goto
from crofter.kernel.action import Action
from crofter.kernel.goals.goal import Goal
from crofter.kernel.registry import Registry
from crofter.kernel.scheduler import Routine
from tests.documented.preparations import VALUES, all_preparations


@pytest.mark.parametrize("name", all_abilities())
def test_an_ability_declares_every_action_goal_and_routine_in_its_folder(name):
    package, ability = importlib.import_module(f"{abilities.__name__}.{name}"), all_abilities()[name]
    modules = [
        importlib.import_module(f"{package.__name__}.{each.name}") for each in pkgutil.iter_modules(package.__path__)
    ]
    defined = {
        each
        for module in (package, *modules)
        for each in vars(module).values()
        if isinstance(each, type) and each.__module__ == module.__name__
        if issubclass(each, Action | Goal | Routine) and {"verb", "word", "priority"} & vars(each).keys()
    }
    assert defined == {*ability.actions, *ability.goals, *ability.routines}


def test_each_ability_comes_after_those_that_it_uses():
    names = list(all_abilities())
    assert [name for name, each in all_abilities().items() if set(each.uses) - set(names[: names.index(name)])] == []


def test_two_actions_cannot_share_a_verb():
    class Walk(Goto):
        pass

    with pytest.raises(TypeError, match=r"crofter\.abilities\.travel\.actions and .* have an action goto"):
        Registry([*all_actions(), Walk])


@pytest.mark.parametrize("action", all_actions(), ids=lambda action: action.verb)
def test_the_run_of_the_manuals_commands_can_call_the_action(action):
    """That run is long, so what it would lack is found here."""
    lacking = {name for name, field in action.model_fields.items() if field.is_required()} - {*VALUES, *"xyz"}
    remedy = f"return {sorted(lacking)} from a @before('do {action.verb}') in tests/abilities/NAME/preparations.py"
    assert not lacking or f"do {action.verb}" in all_preparations(), remedy

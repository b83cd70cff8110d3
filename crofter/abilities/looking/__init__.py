"""Questions about the bot and what it sees."""

from crofter.abilities.looking.actions import (
    Condition,
    Inventory,
    ItemsCalled,
    OwnPosition,
    Signs,
    SourcesOf,
    Surroundings,
)
from crofter.abilities.looking.view import View
from crofter.kernel.ability import Ability

ABILITY = Ability(actions=(OwnPosition, Inventory, Surroundings, Signs, Condition, ItemsCalled, SourcesOf, View))

"""Getting an item, from one request and with no model."""

from crofter.abilities.obtaining.actions import Obtain
from crofter.kernel.ability import Ability

ABILITY = Ability(
    uses=("animals", "chests", "crafting", "items", "mining", "night"),
    actions=(Obtain,),
)

"""Using an item on a block or an animal."""

from crofter.abilities.using.actions import Use
from crofter.kernel.ability import Ability

ABILITY = Ability(
    uses=("animals", "items"),
    actions=(Use,),
)

"""Named places."""

from crofter.abilities.places import goals
from crofter.abilities.places.actions import ForgetPlace, ListPlaces, NamePlace
from crofter.kernel.ability import Ability

ABILITY = Ability(
    actions=(NamePlace, ForgetPlace, ListPlaces),
    goals=(goals.Named,),
)

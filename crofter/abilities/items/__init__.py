"""The things that the bot carries."""

from crofter.abilities.items import goals
from crofter.abilities.items.actions import Discard, Equip, Give, PickUp
from crofter.kernel.ability import Ability

ABILITY = Ability(
    actions=(PickUp, Discard, Give, Equip),
    goals=(goals.Gained, goals.PickedUp, goals.Held, goals.RidOf, goals.Equipped, goals.Delivered),
)

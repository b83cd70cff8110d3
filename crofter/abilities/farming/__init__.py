"""Tilling, sowing and harvesting."""

from crofter.abilities.farming import goals
from crofter.abilities.farming.actions import Harvest, Sow, Till
from crofter.kernel.ability import Ability

ABILITY = Ability(
    uses=("items",),
    actions=(Till, Sow, Harvest),
    goals=(goals.Sown, goals.Harvested),
)

"""Choosing and levelling the bot's own plots."""

from crofter.abilities.base.actions import ClaimPlot, ClimbHome, Level
from crofter.kernel.ability import Ability

ABILITY = Ability(
    uses=("blocks", "mining", "obtaining"),
    actions=(ClaimPlot, ClimbHome, Level),
)

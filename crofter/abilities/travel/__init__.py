"""Going somewhere."""

from crofter.abilities.travel import goals
from crofter.abilities.travel.actions import Follow, Goto, Guard
from crofter.kernel.ability import Ability

ABILITY = Ability(
    uses=("blocks", "mining", "places"),
    actions=(Goto, Follow, Guard),
    goals=(goals.At, goals.Explored),
)

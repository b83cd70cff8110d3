"""Felling, mining, exploring, getting out of holes and tidying up afterwards."""

from crofter.abilities.mining.escape import get_out
from crofter.abilities.mining.explore import Explore
from crofter.abilities.mining.fell import Fell
from crofter.abilities.mining.mine import Mine
from crofter.abilities.mining.tidier import Tidier
from crofter.abilities.mining.tidying import ClimbOut, TidyUp, clear_the_way
from crofter.kernel.ability import Ability
from crofter.kernel.gate import Hooks

ABILITY = Ability(
    uses=("blocks", "items"),
    actions=(Explore, Fell, Mine, ClimbOut, TidyUp),
    routines=(Tidier,),
    hooks=Hooks(before_moving=clear_the_way, when_blocked=get_out),
)

"""Finding, digging and placing single blocks."""

from crofter.abilities.blocks import goals
from crofter.abilities.blocks.actions import Dig, FindBlocks, Place
from crofter.abilities.blocks.leftovers import Leftovers
from crofter.abilities.blocks.questions import BlockAt, BlocksIn, OwnBlocks
from crofter.kernel.ability import Ability

ABILITY = Ability(
    uses=("chests", "items", "places"),
    actions=(FindBlocks, Dig, Place, BlockAt, BlocksIn, OwnBlocks),
    goals=(goals.Dug, goals.Placed, goals.Blocks, goals.Filled),
    parts=(lambda services: Leftovers(services.folders.world / "workings.jsonl", services.clock),),
)

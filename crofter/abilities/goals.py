"""Every goal by its word."""

from crofter.abilities.animals import goals as animals
from crofter.abilities.blocks import goals as blocks
from crofter.abilities.chests import goals as chests
from crofter.abilities.crafting import goals as crafting
from crofter.abilities.farming import goals as farming
from crofter.abilities.items import goals as items
from crofter.abilities.night import goals as night
from crofter.abilities.places import goals as places
from crofter.abilities.survival import goals as survival
from crofter.abilities.travel import goals as travel
from crofter.kernel.goals.goal import Goal

_ALL: tuple[type[Goal], ...] = (
    items.Gained,
    crafting.Made,
    chests.Fetched,
    items.PickedUp,
    items.Held,
    items.RidOf,
    items.Equipped,
    chests.Stored,
    chests.Sorted,
    items.Delivered,
    blocks.Dug,
    blocks.Placed,
    blocks.Blocks,
    blocks.Filled,
    farming.Sown,
    farming.Harvested,
    animals.Animals,
    animals.Bred,
    animals.Tended,
    animals.Hunted,
    travel.At,
    travel.Explored,
    places.Named,
    night.Sheltered,
    night.SawDawn,
    night.Slept,
    survival.Sated,
    survival.NoDeath,
    survival.Unhurt,
    survival.InTime,
    survival.Returned,
)
GOALS = {goal.word: goal for goal in _ALL}

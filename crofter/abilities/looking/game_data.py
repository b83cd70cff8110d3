"""Questions about the server's version of the game, so that a skill need not know what it has."""

from crofter.core.values import Outcome, Status
from crofter.game import everyday
from crofter.game.almanac import spoken_choice
from crofter.game.gear import weakest_first
from crofter.kernel.action import Action, Context
from crofter.kernel.arguments import GameName


class ItemsCalled(Action):
    """The items of the server's version that a name, an everyday word (log, pickaxe, rock) or a pattern (*_ore) stands
    for, if any. Tools and armour come weakest first."""

    verb = "items_called"
    intents = Action.touches_nothing
    answers_with = ("items", "list[str]")
    is_same_anywhere = True

    item: GameName

    async def run(self, context: Context) -> Outcome:
        items = weakest_first(everyday.matches(self.item, (await context.body.almanac()).stack_sizes))
        detail = f"know {len(items) or 'no'} {self.item}" + (f": {spoken_choice(items)}" if items else "")
        return Outcome(Status.VERIFIED, "looked", detail, {"items": list(items)})


class SourcesOf(Action):
    """Where the bot gets a raw item, each as {item, by, names, tools}: `by` is fell, mine, forage, hunt, reap, scoop or
    milk, `names` the blocks or the animal, and `tools` those of which it needs one, weakest first."""

    verb = "sources_of"
    intents = Action.touches_nothing
    answers_with = ("sources", "list[dict[str, Any]]")
    is_same_anywhere = True

    item: GameName

    async def run(self, context: Context) -> Outcome:
        almanac = await context.body.almanac()
        found = [source for item in almanac.meanings(self.item) for source in almanac.sources.get(item, ())]
        sources = [
            {"item": each.item, "by": each.way, "names": [*each.names], "tools": [*each.tools]} for each in found
        ]
        detail = f"get {found[0].item} from {spoken_choice(found[0].names)}" if found else f"gather no {self.item}"
        return Outcome(Status.VERIFIED, "looked", detail, {"sources": sources})

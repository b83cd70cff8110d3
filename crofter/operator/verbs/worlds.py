"""Verbs for the worlds that the bot has met on its server."""

from crofter.core.values import Json
from crofter.operator.verb import VerbCall, verb
from crofter.sight.recognising import BECAUSE


@verb(live=False, reads=True)
async def worlds(verb_call: VerbCall, /) -> list[Json]:
    """The worlds that it has met on this server, each with a memory of its own."""
    known = verb_call.bot.server.worlds
    return [
        {
            "number": world.number,
            "present": world == known.present,
            "last_seen": max((level.seen.isoformat() for level in world.levels.values()), default=None),
            "new_because": BECAUSE[world.told_by] if world.told_by else None,
            "folder": known.folder(world.number).relative_to(verb_call.bot.home.root).as_posix(),
        }
        for world in sorted(known.all(), key=lambda world: world.number)
    ]


@verb(live=True, confirm=True)
async def same_world(verb_call: VerbCall, /, number: int | None = None) -> list[Json]:
    """Says that the bot is in that world after all, or in the one before. It takes that memory up again."""
    verb_call.bot.server.recogniser.take_for(number)
    await verb_call.bot.server.recogniser.until_open()
    return await worlds(verb_call)


@verb(live=True, confirm=True)
async def new_world(verb_call: VerbCall, /) -> list[Json]:
    """Says that the bot is in a new world. It starts a new memory, and keeps the old one."""
    verb_call.bot.server.recogniser.begin_anew()
    await verb_call.bot.server.recogniser.until_open()
    return await worlds(verb_call)

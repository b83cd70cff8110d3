"""Verbs for where the bot is: its status, joining and leaving."""

import contextlib

from crofter.body.profiles import Whereabouts
from crofter.core.values import OPERATOR, Ended, Json
from crofter.operator.bot import Bot
from crofter.operator.verb import VerbCall, verb


@verb(live=True, reads=True)
async def status(verb_call: VerbCall, /) -> Json:
    services = verb_call.bot.gate.services
    seen: Json = {"position": None}
    with contextlib.suppress(Ended):
        seen = (await services.body.observe()).model_dump(mode="json")
    thinking = verb_call.bot.mind.thinking
    return {
        "connected": services.body.connected,
        **seen,
        **verb_call.bot.life.to_json(),
        "name": services.body.name,
        "server": services.settings.server_key,
        "world": {"number": verb_call.bot.world, "of": len(verb_call.bot.server.worlds.all())},
        "profile": services.settings.profile,
        "connection": verb_call.bot.presence.state,
        "problem": verb_call.bot.presence.problem,
        "model": thinking.model.name if thinking else None,
        "model_problem": thinking.model.problem if thinking else None,
        "budget": verb_call.bot.mind.budget.to_json(),
        "job": services.jobs.owner.to_json() if services.jobs.owner else None,
        "queued": [job.to_json() for job in services.jobs.queued()],
        **services.jobs.controls.to_json(),
        "pending_escalations": len(services.escalations.pending()),
    }


@verb(live=True)
async def join(verb_call: VerbCall, /, profile: str | None = None) -> Json:
    """Joins at once, and reports how that first try went."""
    bot = verb_call.moves.ask(verb_call.bot, profile) if profile and verb_call.moves else verb_call.bot
    _remember(bot, profile, away=False)
    return (await bot.presence.join()).to_json()


@verb(live=True)
async def leave(verb_call: VerbCall, /) -> Json:
    _remember(verb_call.bot, None, away=True)
    await verb_call.bot.gate.services.jobs.cancel_all(OPERATOR)
    return (await verb_call.bot.presence.leave()).to_json()


def _remember(bot: Bot, profile: str | None, *, away: bool) -> None:
    Whereabouts(profile=profile or Whereabouts.recall(bot.home).profile, away=away).remember(bot.home)

"""Verbs for where the bot is: its status, joining and leaving."""

import contextlib

from crofter.body.profiles import Whereabouts
from crofter.core.values import OPERATOR, Ended, Json
from crofter.operator.bot import Bot
from crofter.operator.errand import Errand, verb


@verb(live=True, reads=True)
async def status(errand: Errand, /) -> Json:
    means = errand.bot.gate.means
    seen: Json = {"position": None}
    with contextlib.suppress(Ended):
        seen = (await means.body.observe()).model_dump(mode="json")
    thinking = errand.bot.mind.thinking
    return {
        "connected": means.body.connected,
        **seen,
        **errand.bot.life.to_json(),
        "name": means.body.name,
        "server": means.settings.server_key,
        "world": {"number": errand.bot.world, "of": len(errand.bot.server.worlds.all())},
        "profile": means.settings.profile,
        "connection": errand.bot.presence.state,
        "problem": errand.bot.presence.problem,
        "model": thinking.model.name if thinking else None,
        "model_problem": thinking.model.problem if thinking else None,
        "budget": errand.bot.mind.budget.to_json(),
        "job": means.jobs.owner.to_json() if means.jobs.owner else None,
        "queued": [job.to_json() for job in means.jobs.queued()],
        **means.jobs.controls.to_json(),
        "pending_escalations": len(means.escalations.pending()),
    }


@verb(live=True)
async def join(errand: Errand, /, profile: str | None = None) -> Json:
    """Joins at once, and reports how that first try went."""
    bot = errand.moves.ask(errand.bot, profile) if profile and errand.moves else errand.bot
    _remember(bot, profile, away=False)
    return (await bot.presence.join()).to_json()


@verb(live=True)
async def leave(errand: Errand, /) -> Json:
    _remember(errand.bot, None, away=True)
    await errand.bot.gate.means.jobs.cancel_all(OPERATOR)
    return (await errand.bot.presence.leave()).to_json()


def _remember(bot: Bot, profile: str | None, *, away: bool) -> None:
    Whereabouts(profile=profile or Whereabouts.recall(bot.home).profile, away=away).remember(bot.home)

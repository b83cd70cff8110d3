"""Checks of the server and the model: one ping and one request."""

from collections.abc import AsyncIterator

from crofter.body import versions
from crofter.body.ping import survey
from crofter.body.setback import Setback
from crofter.core.clock import Clock
from crofter.core.errors import CrofterError, UsageError
from crofter.core.home import Home
from crofter.core.settings import Settings
from crofter.doctor.finding import Finding

MODEL_WALL_SECONDS = 90
_READY = {
    "type": "function",
    "function": {"name": "ready", "parameters": {"type": "object", "properties": {}}},
}


async def check_server(settings: Settings) -> AsyncIterator[Finding]:
    """The server, and then its version."""
    if not settings.address:
        yield Finding("server", "ok", "None is set, so the bot starts its own practice world")
        yield Finding("version", "ok", f"Crofter speaks {versions.OLDEST} to {versions.newest().name}")
        return
    try:
        found = await survey(settings.address, settings.mc_version)
    except (Setback, UsageError) as error:
        if isinstance(error, Setback) and error.reason != "version":
            yield Finding.of("server", error, "check MC_HOST and MC_PORT")
            yield Finding.skipped("version", "server")
        else:
            answers = Finding("server", "ok", "It answers a ping")
            yield answers if isinstance(error, Setback) else Finding.skipped("server", "version")
            yield Finding.of("version", error, "leave MC_VERSION empty")
        return
    if not found.server:
        remedy = "if the bot cannot join, check that a Minecraft Java server is up there"
        yield Finding("server", "warning", f"{found.address} does not answer a ping", remedy)
        yield Finding("version", "ok", f"Joining as {found.version.name}, as MC_VERSION says")
        return
    yield Finding("server", "ok", f"{found.address} (profile {settings.profile}) answers a ping")
    if found.is_newer:
        yield Finding.of("version", versions.unspoken(found.server), "upgrade Crofter")
    else:
        yield Finding("version", "ok", f"The server runs {found.server.name}; joining as {found.version.name}")


async def check_model(home: Home, settings: Settings) -> Finding:
    from crofter.assembly import assemble

    try:
        bot = assemble(home, settings)
    except CrofterError as error:
        return Finding.of("home", error, "mend or move the file that it names")
    if not bot.mind.thinking:
        remedy = "set OPENAI_API_KEY (or OPENAI_BASE_URL) and MODEL in .env"
        return Finding("model", "warning", "None is set, so the bot knows only summons and !commands", remedy)
    model, remedy = bot.mind.thinking.model, "check OPENAI_BASE_URL, OPENAI_API_KEY and MODEL"
    try:
        async with Clock.wall_timeout(MODEL_WALL_SECONDS):
            reply = await model.reply("doctor", [("user", bot.prompts.phrase("doctor.model"))], [_READY])
    except TimeoutError:
        return Finding("model", "failed", f"{model.name} did not answer within {MODEL_WALL_SECONDS} s", remedy)
    except CrofterError as error:
        return Finding.of("model", error, remedy)
    if model.problem:
        return Finding.of("model", CrofterError(f"Only the fallback answers. {model.problem}"), remedy)
    if not reply.calls:
        remedy = "set MODEL_OUTPUT=json, or MODEL to one that supports tool calls, or the bot will talk and not act"
        return Finding(
            "model", "warning", f"{model.name} answers, but did not call the tool that it was asked to", remedy
        )
    return Finding("model", "ok", f"{model.name} answers and calls tools")

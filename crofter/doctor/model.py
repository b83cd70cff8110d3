"""Checks of the model: that it acts, how it does, that it will last, and that a draft fits its context."""

import contextlib
from collections.abc import AsyncIterator
from datetime import date

from crofter.assembly import assemble
from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.core.home import Home
from crofter.core.prompts import Prompts
from crofter.core.providers import Provider
from crofter.core.settings import Settings
from crofter.core.values import Json
from crofter.doctor.finding import Finding
from crofter.learning.running import api
from crofter.mind.model.client import Model, ModelUnavailable, OverBudget
from crofter.mind.model.endpoint import Endpoint
from crofter.mind.model.listing import list_models
from crofter.operator.verbs.mind import spending

MODEL_WALL_SECONDS = 90
_READY = {
    "type": "function",
    "function": {"name": "ready", "parameters": {"type": "object", "properties": {}}},
}
_SETTINGS = "check OPENAI_BASE_URL, OPENAI_API_KEY and MODEL"


async def check_model(home: Home, settings: Settings) -> AsyncIterator[Finding]:
    try:
        bot = assemble(home, settings)
    except CrofterError as error:
        yield Finding.of("home", error, "fix or move the file that it names")
        return
    if not bot.mind.thinking:
        remedy = "set OPENAI_API_KEY (or OPENAI_BASE_URL) and MODEL in .env"
        yield Finding("model", "warning", "None is set up, so the bot knows only simple phrases and !commands", remedy)
        return
    model = bot.mind.thinking.model
    yield _check_budget(model, bot.mind.budget.to_json(), settings)
    yield (acting := await _check_acting(model, bot.prompts))
    answering = [model.main] if acting.passed and model.main.answered else []
    for role, endpoint in model.endpoints.items():
        if endpoint is model.main:
            continue
        try:
            await model.probe(endpoint, bot.prompts.phrase("doctor.model"))
            answering.append(endpoint)
        except ModelUnavailable as error:
            yield Finding.of("model", f"The {role} model cannot be used. {error}", _SETTINGS, "warning")
    for endpoint in answering:
        if ending := await _check_life(endpoint.provider):
            yield ending
    drafter = model.endpoints.get("draft", model.main)
    if drafter in answering and drafter.is_own_server:
        # A draft's prompt is this text, examples, and the attempts so far.
        yield await _check_context(
            model, drafter, 2 * bot.prompts.text("draft-api.md", api=api.stub(bot.gate.registry))
        )


def _check_budget(model: Model, budget: Json, settings: Settings) -> Finding:
    today = f"Today: {spending(budget)}"
    hosted = [each.provider for each in model.endpoints.values() if not each.provider.is_local]
    if (unpriced := [each for each in hosted if not each.prices]) and settings.daily_model_cost != "none":
        detail = f"{today}. No money is counted for {' and '.join(each.model for each in unpriced)}"
        names = " and ".join(f"{each.names.model}_PRICES" for each in unpriced)
        return Finding("budget", "warning", detail, f"set {names}, such as 0.10/0.50")
    return Finding("budget", "ok", today)


async def _check_acting(model: Model, prompts: Prompts) -> Finding:
    try:
        async with Clock.wall_timeout(MODEL_WALL_SECONDS):
            reply = await model.reply("doctor", [("user", prompts.phrase("doctor.model"))], [_READY])
    except TimeoutError:
        return Finding("model", "failed", f"{model.name} did not answer within {MODEL_WALL_SECONDS} s", _SETTINGS)
    except OverBudget as error:
        return Finding.of("model", f"It was not asked. {error}", "raise that limit, or try again tomorrow", "warning")
    except CrofterError as error:
        return Finding.of("model", error, _SETTINGS)
    if model.problem:
        return Finding.of("model", f"Only the fallback answers. {model.problem}", _SETTINGS)
    form = model.main.answered
    assert form
    if reply.cut:
        detail = f"{model.name} reasons until its reply is cut off ({form})"
        return Finding("model", "warning", detail, "lower MODEL_REASONING, or choose another MODEL")
    if not reply.calls:
        other = "choose another MODEL" if form.as_json else "set MODEL_OUTPUT=json, or MODEL to one that calls tools"
        detail = f"{model.name} answers, but did not call the tool that it was asked to ({form})"
        return Finding("model", "warning", detail, f"{other}, or the bot will talk and not act")
    if notice := model.main.notices.json_mode:
        return Finding.of("model", notice, _SETTINGS, "warning")
    return Finding("model", "ok", f"{model.name} answers and acts ({form})")


async def _check_life(provider: Provider) -> Finding | None:
    if provider.is_openai and provider.shutdown_notice:
        return Finding.of("model", provider.shutdown_notice, _SETTINGS, "warning")
    # Many an endpoint has no list, and works all the same.
    with contextlib.suppress(CrofterError):
        for listed in await list_models(provider.url, provider.key):
            if listed.name == provider.model and listed.shutdown:
                tense = "will be" if listed.shutdown > date.today() else "was due to be"
                detail = f"{provider.model} {tense} shut down on {listed.shutdown}"
                return Finding("model", "warning", detail, provider.another_model)
    return None


async def _check_context(model: Model, endpoint: Endpoint, prompt: str) -> Finding:
    try:
        await model.probe(endpoint, prompt)
    except ModelUnavailable as error:
        return Finding.of("context", f"Drafting skills may fail. {error}", _SETTINGS, "warning")
    return Finding("context", "ok", f"{endpoint.provider.model} took a prompt as long as a draft's")

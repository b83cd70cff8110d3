"""Verbs for agents. Pi and MCP are both thin layers on `tools` and `use_tool`."""

import asyncio
import contextlib
from collections import deque

from pydantic import BaseModel, PositiveInt

from crofter.core.clock import Clock
from crofter.core.errors import CrofterError, UsageError, did_you_mean
from crofter.core.values import Json
from crofter.operator.agents.questions import question_for
from crofter.operator.agents.screening import content_of
from crofter.operator.agents.tools import Tool, all_tools, commands_for
from crofter.operator.commands import commands
from crofter.operator.fingerprints import seal, seal_of_escalation
from crofter.operator.verb import VERBS, VerbCall, verb
from crofter.operator.views import pending_count
from crofter.operator.waiting import demotions
from crofter.operator.wording import one_line, some_of
from crofter.store import json_file

PATIENCE_SECONDS = 45
"""How long a tool waits for its job. Many MCP clients give up on a call after a minute."""
MOST_HEARD = 200
_NOT_DONE = ("failed", "refused", "unknown", "cancelled")


@verb(live=False, reads=True)
async def tools(verb_call: VerbCall, /) -> list[Json]:
    """Each with its name, description and JSON schema."""
    return [tool.to_json() for tool in all_tools(verb_call.bot.gate.registry).values()]


@verb(live=False, reads=True)
async def needs_a_yes(verb_call: VerbCall, /) -> Json:
    """The verbs that an agent may not use unasked, and the words of each command that leads to one."""
    verbs = {name for name, each in VERBS.items() if each.confirm}
    return {"verbs": sorted(verbs), "commands": sorted(commands_for(verbs, commands))}


@verb(live=False, reads=True)
async def use_tool(verb_call: VerbCall, /, name: str, args: Json | None = None, confirmed: str | None = None) -> Json:
    """Gives `content` and `is_error`; or a `question` for the person, whose yes is sent back as `confirmed=seal`."""
    verb_call = verb_call.by_an_agent()
    offered, args = all_tools(verb_call.bot.gate.registry), args or {}
    try:
        if not (tool := offered.get(name)):
            raise UsageError(f"There is no tool {name[:40]}{did_you_mean(name, offered)}.")
        if tool.needs_a_yes:
            question = await question_for(verb_call, tool.verb, args)
            if confirmed != (asked := seal(name, args, question.text, question.about)):
                return {"question": question.text, "seal": asked}
            args = {**args, **question.pinned}
        result = await _use(verb_call, tool, args)
    except CrofterError as error:
        return {"content": content_of({"error": str(error)}, verb_call.bot), "is_error": True}
    if isinstance(result, str):
        return {"content": [{"type": "text", "text": result}], "is_error": False}
    failed = isinstance(result, dict) and (result.get("status") in _NOT_DONE or result.get("ok") is False)
    return {"content": content_of(result, verb_call.bot), "is_error": failed and tool.verb not in ("jobs", "cancel")}


async def _use(verb_call: VerbCall, tool: Tool, args: Json) -> object:
    if tool.action:
        job = await verb_call.perform("do", {"action": tool.action, "args": args, "wait": False})
        return await await_job(verb_call, job["job"])
    result = await verb_call.perform(tool.verb, args)
    return {key: result[key] for key in result if key != "server"} if tool.verb == "status" else result


@verb(live=True, reads=True)
async def await_job(verb_call: VerbCall, /, id: str) -> Json:
    """The job once it has ended, or as it stands after 45 s."""
    job = verb_call.bot.gate.services.jobs.get(id)
    with contextlib.suppress(TimeoutError):
        async with Clock.wall_timeout(PATIENCE_SECONDS):
            await job.finished()
    return job.to_json()


@verb(live=False, reads=True)
async def heard(verb_call: VerbCall, /, count: PositiveInt = 20) -> list[Json]:
    """The last lines of chat, the bot's own included."""
    spoken = (record for record in verb_call.bot.journal.recent() if record["kind"] in ("heard", "said"))
    last = await asyncio.to_thread(deque, spoken, min(count, MOST_HEARD))
    return [
        {key: line[key] for key in ("ts", "kind", "speaker", "verified", "private", "text") if key in line}
        for line in last
    ]


@verb(live=False, reads=True)
async def skill_api(verb_call: VerbCall, /) -> str:
    """The page of actions, goals and the skill API, for a home that has no docs/."""
    from crofter.operator.reference import page

    return page()


class _Seen(BaseModel):
    escalations: list[str] = []


@verb(live=False, reads=True)
async def catch_up(verb_call: VerbCall, /) -> list[str]:
    """What has come to wait since this surface last asked, as lines for a person."""
    path = (
        verb_call.bot.home.state
        / verb_call.bot.gate.services.settings.server_key
        / f"seen-by-{verb_call.actor.surface}.json"
    )
    seen = json_file.read(path, _Seen).escalations
    pending = {seal_of_escalation(each): each for each in await verb_call.perform("escalations", {})}
    new = [each for mark, each in pending.items() if mark not in seen]
    older = f", and {len(pending) - len(new)} from before" if len(pending) > len(new) else ""
    told = [f"{pending_count(len(new))} since last session{older}"]
    told += [f"  {each['id']}. {one_line(each['requester'])}: “{one_line(each['request'])[:100]}”" for each in new[:5]]
    await verb_call.bot.library.refresh()
    if candidates := verb_call.bot.library.waiting_names():
        told.append(f"Candidate skills that wait for review: {some_of(candidates)}")
    if demoted := list(demotions(verb_call.bot.library)):
        told.append(f"Demoted skills, to repair or roll back: {some_of(demoted)}")
    json_file.write(path, _Seen(escalations=list(pending)))
    return told

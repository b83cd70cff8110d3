"""What the model reads in a turn. What is fixed comes first and what changes last, so that providers can cache it."""

import json
from collections import deque

from crofter.actions.gate import Gate
from crofter.actions.places import known_places
from crofter.actions.registry import parameters, summary, usage
from crofter.core.prompts import Prompts
from crofter.core.values import Call, Ended, Json
from crofter.learning.library import Library
from crofter.learning.skill import GUIDE
from crofter.mind.model import Message
from crofter.mind.request import Request

REMEMBERED_LINES = 12
MOST_CONVERSATIONS = 64
MOST_SKILLS = 40
LONGEST_GUIDANCE = 1500
BY_NAME = "do"


class Briefing:
    def __init__(self, gate: Gate, library: Library, prompts: Prompts) -> None:
        self._gate = gate
        self._library = library
        self._prompts = prompts
        self._conversations: dict[str, deque[str]] = {}

    def remember(self, request: Request, speaker: str, text: str) -> None:
        lines = self._conversations.pop(request.conversation, None) or deque(maxlen=REMEMBERED_LINES)
        lines.append(_line(speaker, text[:400]))
        self._conversations[request.conversation] = lines
        if len(self._conversations) > MOST_CONVERSATIONS:
            del self._conversations[next(iter(self._conversations))]

    def recent_lines(self, request: Request) -> list[str]:
        return list(self._conversations.get(request.conversation, ()))

    def tools(self) -> list[Json]:
        by_name = {
            "name": BY_NAME,
            "description": self._prompts.phrase("tool.do"),
            "parameters": {
                "type": "object",
                "properties": {"name": {"type": "string"}, "args": {"type": "object"}},
                "required": ["name"],
            },
        }
        own = [
            {"name": action.verb, "description": summary(action), "parameters": parameters(action)}
            for action in self._gate.registry
            if action.is_tool
        ]
        return [{"type": "function", "function": function} for function in (*own, by_name)]

    async def messages(self, request: Request, earlier: list[str], results: list[str]) -> list[Message]:
        """`results` tells how the calls made for this request so far have ended."""
        others = [f"- {usage(action)}: {summary(action)}" for action in self._gate.registry if not action.is_tool]
        name, origin = self._gate.means.body.name, request.origin
        system = self._prompts.text(
            "turn.md",
            persona=self._prompts.text("persona.md", name=name),
            actions="\n".join(others),
            skills=self._skills(),
        )
        history: list[Message] = [
            ("user", self._prompts.text("turn-earlier.md", lines="\n".join(earlier))),
            ("assistant", self._prompts.phrase("noted")),
        ]
        now = self._prompts.text(
            "turn-now.md",
            facts=json.dumps(await self._facts(), ensure_ascii=False),
            source=self._prompts.phrase(f"source.{origin.surface if origin.in_game else 'operator'}"),
            line=_line(origin.label, origin.words),
            results=self._prompts.text("turn-results.md", results="\n".join(results)) if results else "",
        )
        return [("system", system), *(history if earlier else []), ("user", now)]

    def _skills(self) -> str:
        lines = []
        for name in self._library.names()[:MOST_SKILLS]:
            entry = self._library.serving(name)
            if entry.skill.program:
                # An unreviewed description may be a player's words, which must not stand among the rules.
                about = f": {entry.skill.description[:200]}" if entry.reviewed else ""
                lines.append(f"- {entry.skill.usage if entry.reviewed else name} ({entry.status}){about}")
            elif entry.status == "active":
                lines.append(entry.skill.files[GUIDE].split("---", 2)[2].strip()[:LONGEST_GUIDANCE])
        return "\n".join(lines) or self._prompts.phrase("no_skills")

    async def _facts(self) -> Json:
        means = self._gate.means
        try:
            seen = await means.body.observe()
            job = await means.jobs.describe(means.jobs.owner) if means.jobs.owner else None
        except Ended:
            return {"connected": False}
        return {
            "server": means.settings.profile,
            "position": str(seen.position),
            "dimension": seen.dimension,
            "health": round(seen.health),
            "food": round(seen.food),
            "time": "day" if seen.is_day else "night",
            "inventory": seen.inventory,
            "players": {name: str(at) if at else "out of sight" for name, at in list(seen.players.items())[:20]},
            "places": list(known_places(means, seen)),
            "job": job,
        }


def unwrap(call: Call) -> Call:
    """The call that the by-name tool stands for."""
    if call.action != BY_NAME:
        return call
    args = call.args.get("args")
    beside_name = {key: value for key, value in call.args.items() if key not in ("name", "args")}
    return Call(str(call.args.get("name")), args if isinstance(args, dict) else beside_name)


def _line(speaker: str, text: str) -> str:
    return f"<{speaker}> {' '.join(text.splitlines())}"

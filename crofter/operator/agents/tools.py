"""The list of tools: one for each action of the registry, and one for each verb that an agent may use."""

import inspect
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import click
from pydantic import create_model

from crofter.core.values import Json
from crofter.kernel.registry import Registry, parameters, summary
from crofter.operator.verb import VERBS

PREFIX = "mc_"
_ASKS = " The person at the keyboard is asked to confirm."

# Tool, verb, description. A verb that is not here is out of an agent's reach.
_OF_VERBS = (
    ("status", "status", "Connection, position, health, inventory, players in sight, the job, and what waits."),
    ("connect", "join", "Join the server, or move to a profile of rules.yaml."),
    ("disconnect", "leave", "Leave the server, and stay away until mc_connect."),
    ("pause", "pause", "Hold the present job and take no new one."),
    ("resume", "resume", "Go on after a pause."),
    ("driver", "driver", "Take the body from the bot's own mind (operator), or hand it back (mind)."),
    ("jobs", "jobs", "Running and recent jobs, or one by its id."),
    ("await_job", "await_job", "Wait for a job that is still running, and give its outcome."),
    ("cancel", "cancel", "Cancel a job."),
    ("ask", "ask", "Talk to the bot's own mind, off the game."),
    ("heard", "heard", "The last lines of the game's chat."),
    ("escalations", "escalations", "The requests that wait for the operator."),
    ("decide", "decide", "Approve or deny an escalation; approving carries out the held job."),
    ("sanction", "sanction", "Have the bot make a skill of an escalation."),
    ("areas", "areas", "The areas that the bot leaves alone."),
    ("diary", "diary", "The diary of today, or of a date."),
    ("budget", "budget", "What the bot's model has cost."),
    ("why", "why", "What happened in a job or a skill's run of any age, by its id (`job`); or in a turn of the mind."),
    ("projects", "projects", "What the bot works on when it is idle."),
    ("map", "map", "A map around the bot, as a picture."),
    ("look", "look", "What the bot sees, as a picture."),
    ("skills", "skills", "Each skill's status, and what it still needs."),
    ("find_skills", "find_skills", "The skills whose names hold a text, with the demoted and the candidates first."),
    ("skill", "skill", "A skill's files, revision and last runs."),
    ("skill_case", "skill_case", "What approving a skill rests on: the request, effects, runs, pictures and diff."),
    ("skill_history", "skill_history", "A skill's versions, who wrote and merged each, and their runs."),
    ("skill_api", "skill_api", "What a skill may call, and the goals and effects of a contract. Read it first."),
    ("skill_diff", "skill_diff", "What a candidate skill would change."),
    ("write_skill", "write_skill", "Check a new skill's SKILL.md, skill.py and contract.yaml, and send it for review."),
    (
        "revise_skill",
        "revise_skill",
        "Give a skill new files, each whole, and send it for review. Those left out stay. "
        "Where a draft waits already, `replaces` must be its revision.",
    ),
    ("check_skill", "check_skill", "Check a skill's files, code and types, uncommitted edits included."),
    ("rehearse_skill", "rehearse_skill", "Run a skill in a practice world, where mistakes cost nothing."),
    ("submit_skill", "submit_skill", "Move the uncommitted skills/NAME/ to the branch skill/NAME, for review."),
    ("try_skill", "try_skill", "Run a skill's newest version once, on the server."),
    ("approve_skill", "approve_skill", "Merge a candidate skill."),
    ("reject_skill", "reject_skill", "Turn a candidate skill down."),
    ("rollback_skill", "rollback_skill", "Go back to the version `to` of a skill, or else to its last active one."),
    ("retire_skill", "retire_skill", "Take a skill out of use. Its files and runs stay."),
)
_ACTION_NAMES = {"say": "chat"}


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    schema: Json
    read_only: bool
    verb: str = "do"
    action: str | None = None

    @property
    def needs_a_yes(self) -> bool:
        return VERBS[self.verb].confirm

    def to_json(self) -> Json:
        return {"name": self.name, "description": self.description, "schema": self.schema, "read_only": self.read_only}


def all_tools(registry: Registry) -> dict[str, Tool]:
    tools = []
    for action in registry:
        name = PREFIX + _ACTION_NAMES.get(action.verb, action.verb)
        only_looks = bool(action.answers_with) and not action.effects
        tools.append(Tool(name, summary(action), parameters(action), only_looks, action=action.verb))
    # Where an action and a verb share a name, the verb's is the one that gives a picture.
    for name, verb, description in _OF_VERBS:
        if verb in VERBS:
            description += _ASKS * VERBS[verb].confirm
            tools.append(Tool(PREFIX + name, description, _schema(verb), VERBS[verb].reads, verb))
    return {tool.name: tool for tool in tools}


def commands_for(verbs: set[str], group: click.Group) -> Iterator[list[str]]:
    """The words of each command whose code names one of the verbs, so that no second list can fall behind."""
    for name, command in group.commands.items():
        if command.callback and verbs.intersection(inspect.unwrap(command.callback).__code__.co_consts):
            yield [name]
        elif isinstance(command, click.Group):
            yield from ([name, *words] for words in commands_for(verbs, command))


def _schema(verb: str) -> Json:
    _verb_call, *given = inspect.signature(VERBS[verb].work).parameters.values()
    fields: dict[str, Any] = {
        each.name: (each.annotation, ... if each.default is each.empty else each.default) for each in given
    }
    return parameters(create_model(verb, **fields))

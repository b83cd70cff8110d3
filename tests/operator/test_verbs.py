"""One declaration gives a verb its route, its command, its tool and its need for a yes."""

import subprocess
import sys

import click
import pytest
from rich.console import Console

from crofter.operator.command import Command, Session, custom_command
from crofter.operator.telegram.messages import MENU
from crofter.operator.verb import Tool, verb
from crofter.operator.verbs import COMMANDS, VERBS, commands
from crofter.operator.verbs.escalations import decide, escalations
from crofter.operator.verbs.remote import remote_commands


def test_the_command_line_starts_without_importing_the_bot():
    code = "import sys, crofter.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {name.split(".")[1] for name in loaded if name.startswith("crofter.")} == {"cli", "core", "operator"}
    assert {"asyncio", "pydantic", "aiohttp", "git", "PIL", "prompt_toolkit"}.isdisjoint(loaded)


@pytest.mark.parametrize(
    ("words", "name", "params"),
    [
        ("stop", "do", {"action": "stop"}),
        ("do goto 1 -2 3", "do", {"action": "goto", "args": {"x": "1", "y": "-2", "z": "3"}, "wait": True}),
        ("do eat --no-wait", "do", {"action": "eat", "args": {}, "wait": False}),
        ("escalations deny 2", "decide", {"id": "2", "decision": "denied"}),
        ("escalations sanction 2", "sanction", {"id": "2", "text": None}),
        ("memory search red sheep", "memory", {"about": "red sheep"}),
        ("skills approve dig --version abc", "approve_skill", {"name": "dig", "digest": "abc"}),
    ],
)
def test_a_command_makes_one_call_of_its_verb(words, name, params):
    calls = []
    session = Session(lambda *call: calls.append(call) or {}, Console(), as_json=True)
    commands.main(words.split(), standalone_mode=False, obj=session)
    assert calls == [(name, params)]


def test_a_command_passes_only_parameters_that_its_verb_has():
    declared = {words: each for words, each in COMMANDS.items() if each.callback.__name__ == "run"}
    assert "skills rollback" in declared
    for words, command in declared.items():
        passed = {each.name for each in command.params if each.expose_value}
        assert passed <= {each.name for each in command.verbs[0].parameters}, words


def test_the_parameter_types_of_every_verb_resolve():
    unresolved = [name for name, each in VERBS.items() if any(isinstance(it.annotation, str) for it in each.parameters)]
    assert unresolved == []


def test_a_command_cannot_use_a_verb_that_it_did_not_declare():
    session = Session(lambda *_: [], Console())
    with click.Context(Command("peek", verbs=[escalations])):
        assert session.call(escalations) == []
        with pytest.raises(AssertionError, match="is not declared"):
            session.call(decide, id="1", decision="approved")


def test_a_tool_that_needs_a_yes_must_have_a_question():
    async def demolish(call, /): ...

    with pytest.raises(TypeError, match="mc_demolish must have a question"):
        verb(live=True, confirm=True, tool=Tool("mc_demolish"))(demolish)
    assert "demolish" not in VERBS


def test_a_local_command_cannot_join_a_group_that_a_chat_may_type():
    with pytest.raises(TypeError, match="cannot be kept from remote surfaces"):
        custom_command("skills export", remote=False)(lambda session: None)
    assert "skills export" not in COMMANDS


def test_telegrams_menu_offers_only_commands_that_a_chat_may_type():
    assert MENU.keys() - remote_commands().keys() == {"help"}

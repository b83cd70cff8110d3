"""The page of actions, goals and the skill API. It is part of the manual, and what an agent reads to write a skill."""

import importlib
from collections.abc import Iterable

from crofter.abilities import all_abilities, all_actions, all_goals
from crofter.kernel.action import Action
from crofter.kernel.goals.goal import meaning, shape
from crofter.kernel.registry import Registry, summary, usage
from crofter.learning.running import api
from crofter.mind.drafting.learner import Learn
from crofter.mind.vision import Look

_PAGE = """\
# Actions

An action has one name and one set of arguments everywhere: `!dig x=1 y=63 z=2` in chat,
`crofter do dig x=1 y=63 z=2`, a tool call, or `await bot.dig(1, 63, 2)` in a skill. Arguments in brackets are
optional.

{actions}

## Goals

A skill's contract states its goal in these words. All must hold; of those listed under `any`, one. An item or block is
a name, an everyday word (`log`, `bed`) or a pattern (`"*_ore"`, `"*"`). A field with `?` may be left out.

| Goal | Holds when |
|---|---|
{goals}

## The skill API

```python
{stub}```
"""
_OF_THE_MIND = (Learn, Look)


def actions_page() -> str:
    sections = [
        _section(name, importlib.import_module(f"crofter.abilities.{name}").__doc__ or "", ability.actions)
        for name, ability in sorted(all_abilities().items())
        if ability.actions
    ]
    sections.append(_section("mind", "What it does with its model.", _OF_THE_MIND))
    goals = (f"| `{shape(goal)}` | {meaning(goal)} |" for goal in all_goals().values())
    stub = api.stub(Registry([*all_actions(), *_OF_THE_MIND]))
    return _PAGE.format(actions="\n\n".join(sections), goals="\n".join(goals), stub=stub)


def _section(name: str, about: str, actions: Iterable[type[Action]]) -> str:
    rows = (f"| `{usage(each)}` | {summary(each)} | {', '.join(sorted(each.effects))} |" for each in actions)
    heading = [f"## {name.capitalize()}", "", about.partition("\n\n")[0], ""]
    return "\n".join([*heading, "| Action | Does | Effects |", "|---|---|---|", *rows])

"""Prints docs/actions.md, from the registry."""

from crofter.abilities import all_actions, all_goals
from crofter.kernel.action import Action
from crofter.kernel.goals.goal import meaning, shape
from crofter.kernel.registry import Registry, summary, usage
from crofter.learning.running import api
from crofter.mind.learn import Learn
from crofter.mind.vision import Look

_PAGE = """# Actions

An action has one name and one set of arguments everywhere: `!dig x=1 y=63 z=2` in chat,
`crofter do dig x=1 y=63 z=2`, a tool call, or `await bot.dig(1, 63, 2)` in a skill. Arguments in brackets are optional.
This page is made from the registry.

| Action | Does | Effects |
|---|---|---|
{actions}

## Goals

A skill's contract states its goal in these words. All must hold; of those listed under `any`, one. An item or block is
a name, an everyday word (`log`, `bed`) or a pattern (`"*_ore"`, `"*"`). A field with `?` may be left out.

| Goal | Holds when |
|---|---|
{goals}

## The skill API

```python
{stub}```"""


def page() -> str:
    registry = Registry([*all_actions(), Learn, Look])
    goals = (f"| `{shape(goal)}` | {meaning(goal)} |" for goal in all_goals().values())
    return _PAGE.format(actions="\n".join(map(_row, registry)), goals="\n".join(goals), stub=api.stub(registry))


def _row(action: type[Action]) -> str:
    return f"| `{usage(action)}` | {summary(action)} | {', '.join(sorted(action.effects))} |"


if __name__ == "__main__":
    print(page())

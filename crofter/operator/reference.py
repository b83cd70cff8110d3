"""Prints docs/actions.md, from the registry."""

from crofter.actions.action import Action
from crofter.actions.goals import GOALS
from crofter.actions.registry import Registry, summary, usage
from crofter.learning import api
from crofter.mind.learn import Learn

_PAGE = """# Actions

An action has one name and one set of arguments everywhere: `!dig x=1 y=63 z=2` in chat,
`crofter do dig x=1 y=63 z=2`, a tool call, or `await bot.dig(1, 63, 2)` in a skill. Arguments in brackets are optional.
This page is made from the registry.

| Action | Does | Effects |
|---|---|---|
{actions}

## Goals

A skill's contract states its goal in these words.

| Goal | Holds when |
|---|---|
{goals}

## The skill API

```python
{stub}```"""


def page() -> str:
    registry = Registry()
    registry.add(Learn)
    goals = (f"| `{word}: {{{', '.join(goal.model_fields)}}}` | {goal.__doc__} |" for word, goal in GOALS.items())
    return _PAGE.format(actions="\n".join(map(_row, registry)), goals="\n".join(goals), stub=api.stub(registry))


def _row(action: type[Action]) -> str:
    return f"| `{usage(action)}` | {summary(action)} | {', '.join(sorted(action.effects))} |"


if __name__ == "__main__":
    print(page())

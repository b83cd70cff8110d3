"""Goals: a closed vocabulary of things that a run can make true, judged from the server's word alone."""

from crofter.actions.goals import animals, items, land, living
from crofter.actions.goals.goal import Goal

GOALS: dict[str, type[Goal]] = {
    goal.word: goal for goal in (*items.GOALS, *land.GOALS, *animals.GOALS, *living.GOALS, *living.LIMITS)
}


def shape(goal: type[Goal]) -> str:
    """Such as `gained: {item, count=1}`. A field with `?` may be left out."""
    fields = sorted(goal.model_fields.items(), key=lambda each: not each[1].is_required())
    shown = (
        name if field.is_required() else f"{name}?" if field.default is None else f"{name}={field.default}"
        for name, field in fields
    )
    return f"{goal.word}: {{{', '.join(shown)}}}"


def meaning(goal: type[Goal]) -> str:
    return " ".join((goal.__doc__ or "").split())

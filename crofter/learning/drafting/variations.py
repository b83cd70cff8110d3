"""Other arguments to rehearse a skill with, and whether a failure with them is the skill's fault or the scene's."""

import random
import re
from dataclasses import replace

from crofter.abilities import all_goals
from crofter.core.effects import Broke, Placed
from crofter.core.errors import UsageError
from crofter.core.values import Json, Outcome, Status
from crofter.learning.drafting.checks import unread_arguments
from crofter.learning.evidence.blame import NOTHING_TO_DO
from crofter.learning.files.skill import Program, Skill
from crofter.learning.rehearsal.runner import INCONCLUSIVE

# Each goes the way that is harder, since a run that does too much still meets its goal.
_AMOUNTS = {"count": 1, "distance": 1, "seconds": 1, "food": 1, "keep": -1}
_SIDES = ("width", "height", "depth")
# A height is never moved: it is where the ground is.
_AXES = ("x", "z")


def varied(skill: Skill, arguments: Json, seed: int) -> Json:
    """Harder amounts, a larger box and a place nearby, as far as the goal takes them. Seed 0 changes nothing.

    An amount that cannot be harder gets easier. `arguments` has a value for each of the skill's.
    """
    return variations(skill, arguments, seed)[0]


def variations(skill: Skill, arguments: Json, seed: int) -> list[Json]:
    """What to try in turn while the scene is at fault: all varied, harder amounts, easier ones, and as given."""
    if not (seed and (program := skill.program)):
        return [dict(arguments)]
    rng = random.Random(seed)
    harder = _with(program, arguments, _amounts(program, arguments, rng, 1))
    easier = _with(program, arguments, _amounts(program, arguments, rng, -1))
    elsewhere = _with(program, harder, [*_moves(program, arguments, rng), *_sizes(program, arguments, rng)])
    tries = [elsewhere, harder, easier]
    return [each for at, each in enumerate(tries) if each not in (arguments, *tries[:at])] + [dict(arguments)]


def judged(skill: Skill, given: Json, tried: Json, rehearsal: Outcome, first: Outcome | None = None) -> Outcome:
    """A varied rehearsal: failed when the skill is at fault, and unknown when the scene may not allow its arguments.

    `first` is a rehearsal with the arguments as they were given.
    """
    changed = {name: value for name, value in tried.items() if value != given[name]}
    if rehearsal.verified or not changed or not (program := skill.program):
        return rehearsal
    shown = " ".join(f"{name}={value}" for name, value in changed.items())
    # Only a rehearsal in which the code ran has this evidence.
    if "own_fault" in rehearsal.evidence and (sign := _sign_of_ignoring(program, given, changed, rehearsal, first)):
        detail = f"{sign}, and with {shown}: {rehearsal.detail}"
        return _restated(rehearsal, Status.FAILED, "argument_ignored", detail)
    is_elsewhere = bool(changed.keys() - _bound(program, *_AMOUNTS))
    # Sound code may do all that it can at a place that makes no sense, and still miss the goal.
    is_misplaced = is_elsewhere and rehearsal.reason != "skill_error"
    is_excused = is_misplaced or (_gave_up(rehearsal) and not _is_easier(program, given, changed))
    if rehearsal.status is not Status.UNKNOWN and rehearsal.evidence.get("own_fault") and not is_excused:
        return replace(rehearsal, detail=f"with {shown}, {rehearsal.detail}")
    return _restated(rehearsal, Status.UNKNOWN, INCONCLUSIVE, f"the scene may not allow {shown}: {rehearsal.detail}")


def _restated(rehearsal: Outcome, status: Status, reason: str, detail: str) -> Outcome:
    """It keeps the rehearsal's pictures, and who may know of its place."""
    evidence = {**rehearsal.evidence, "own_fault": status is Status.FAILED}
    return replace(rehearsal, status=status, reason=reason, detail=detail, evidence=evidence)


def _sign_of_ignoring(
    program: Program, given: Json, changed: Json, rehearsal: Outcome, first: Outcome | None
) -> str | None:
    """What no lack in the scene can excuse."""
    if unread := changed.keys() & unread_arguments(program) & {name for _, _, name in program.contract.references()}:
        return f"the code never reads {', '.join(sorted(unread))}"
    if first and first.verified and changed.keys() & _bound(program, *_AXES) and _did_the_same(first, rehearsal):
        return "the code did just the same for another place"
    if NOTHING_TO_DO in rehearsal.detail and _is_easier(program, given, changed):
        return "the code refused less than it had just done"
    # Two numbers may contradict each other, which takes no look at the world.
    if _gave_up(rehearsal) and rehearsal.evidence.get("steps") == [] and len(_numbers(given, set(given))) == 1:
        return "the code gave up before it had looked"
    return None


def _gave_up(rehearsal: Outcome) -> bool:
    """As code does that sees that it cannot, and says so."""
    return rehearsal.reason == "skill_error" and "RuntimeError" in rehearsal.detail


def _did_the_same(first: Outcome, rehearsal: Outcome) -> bool:
    blocks = [{effect for effect in each.effects if isinstance(effect, Broke | Placed)} for each in (first, rehearsal)]
    calls = [each.evidence.get("steps") for each in (first, rehearsal)]
    return any(before and before == after for before, after in (blocks, calls))


def _is_easier(program: Program, given: Json, changed: Json) -> bool:
    ways = _ways(program, given)
    return all(name in ways and (value - given[name]) * ways[name] < 0 for name, value in changed.items())


def _ways(program: Program, arguments: Json) -> dict[str, int]:
    """For each amount, whether more (1) or less (-1) is harder."""
    names = _numbers(arguments, _bound(program, *_AMOUNTS))
    return {name: min(way for field, way in _AMOUNTS.items() if name in _bound(program, field)) for name in names}


def _amounts(program: Program, arguments: Json, rng: random.Random, harder: int) -> list[Json]:
    defaults, changes = {each.name: each.default for each in program.parameters}, []
    for name, hard_way in _ways(program, arguments).items():
        way = hard_way * harder
        # A small step, so that the scene is likely to have enough.
        value = arguments[name] + way * rng.randint(1, max(1, int(arguments[name]) // 4))
        changes.append({name: value + way * (value == defaults[name])})
    return changes


def _moves(program: Program, arguments: Json, rng: random.Random) -> list[Json]:
    """All the coordinates of an axis move together, those that only the code reads among them."""
    changes = []
    for axis in _AXES:
        if bound := _bound(program, axis):
            named = {name for name in arguments if axis in re.split(r"[_\d]+", name)}
            step = rng.choice((-2, -1, 1, 2))
            changes.append({name: arguments[name] + step for name in _numbers(arguments, bound | named)})
    return changes


def _sizes(program: Program, arguments: Json, rng: random.Random) -> list[Json]:
    """Only of a lone box: what stands on it or beside it would have to move with it."""
    sides = _numbers(arguments, _bound(program, *_SIDES))
    is_lone = sum(field == "x" for _, field, _ in program.contract.references()) <= 1
    return [{name: arguments[name] + 1} for name in rng.sample(sides, 1)] if sides and is_lone else []


def _with(program: Program, arguments: Json, changes: list[Json]) -> Json:
    """Leaves out a change that the goal would refuse."""
    kept = dict(arguments)
    for change in changes:
        try:
            program.contract.goals(kept | change)
        except UsageError:
            continue
        kept |= change
    return kept


def _bound(program: Program, *fields: str) -> set[str]:
    """The arguments that give one of these fields to a goal that takes work."""
    return {
        name
        for word, field, name in program.contract.references()
        if field in fields and not all_goals()[word].is_limit
    }


def _numbers(arguments: Json, names: set[str]) -> list[str]:
    return [name for name, value in arguments.items() if name in names and type(value) in (int, float)]

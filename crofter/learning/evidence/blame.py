"""Whose fault a failed run was, judged by its own steps. Where they leave doubt, `blame_rehearsals.py` decides."""

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from crofter.abilities.blocks.actions import FindBlocks
from crofter.core.values import MISCALLS, Call, Outcome
from crofter.kernel.sizes import TOO_LARGE

NOTHING_TO_DO = "RuntimeError: nothing_to_do:"
"""How a chore says that it was called at the wrong time. Such a run earns nothing, and costs nothing."""
# The skill broke its contract or its limits, whatever the world was like.
_VIOLATIONS = ("effect_not_allowed", "action_budget", "skill_cycle", "skills_too_deep", TOO_LARGE)
# A call that no state of the world would have made right, or one aimed at the wrong block.
_MISTAKES = frozenset(
    {
        *MISCALLS,
        *("unknown_item", "unknown_block", "unknown_animal", "no_recipe", "not_smeltable", "not_a_fuel", "not_a_seed"),
        *("not_food", "wrong_target", "not_a_chest", "not_a_crop", "not_farmland", "not_tillable", "not_ripe"),
        *("nothing_there", "not_diggable", "occupied", "no_support", "harmful"),
    }
)
_RUN_FAILURES = ("skill_error", "goal_not_met", "timed_out")
Steps = Sequence[tuple[Call, Outcome]]


class Lack(NamedTuple):
    kind: Literal["block", "item", "tool"]
    name: str = ""
    """As the skill put it."""
    sought: int = 1


def is_own_fault(outcome: Outcome, steps: Steps, chosen: Collection[object] = ()) -> bool:
    """`steps` are the calls that the run made, in order, and `chosen` the values that its caller gave it."""
    if outcome.reason in _VIOLATIONS:
        return True
    if outcome.reason == "skill_error":
        if NOTHING_TO_DO in outcome.detail:
            return False
        # What it caught earlier does not excuse the error that ended it.
        return not any(_excuses(*step, chosen) for step in steps[-1:])
    return outcome.reason in ("goal_not_met", "timed_out") and not any(_excuses(*step, chosen) for step in steps)


def is_in_doubt(
    outcome: Outcome, steps: Steps, chosen: Collection[object], *, disturbed: bool, player_in_sight: bool
) -> bool:
    """`disturbed` is whether something else had a hand in it, and `player_in_sight` whether anyone was seen."""
    if outcome.reason == "action_budget":
        # Someone may have undone its work over and over.
        return disturbed
    if outcome.reason not in _RUN_FAILURES or NOTHING_TO_DO in outcome.detail:
        return False
    is_excused = not is_own_fault(outcome, steps, chosen) or bool(lacks(steps)) or has_found_no_goods(outcome, steps)
    # A player can also walk off, push the bot or empty a chest, and the server tells of none of it.
    return is_excused or disturbed or outcome.reason == "timed_out" or (player_in_sight and not _has_crashed(outcome))


def lacks(steps: Steps) -> list[Lack]:
    """What it found too little of, among the things that a rehearsal can be given."""
    found = []
    for call, step in steps:
        if call.action == FindBlocks.verb and step.verified:
            sought = step.evidence["sought"]
            found += [Lack("block", call.args["name"], sought)] * (step.evidence["found"] < sought)
        elif step.reason == "missing_tool":
            found.append(Lack("tool"))
        elif step.reason == "missing_item":
            found += [Lack("item", value) for value in call.args.values() if isinstance(value, str)]
    return list(dict.fromkeys(found))


def has_given_up(outcome: Outcome) -> bool:
    """Whether it chose to end with nothing done."""
    return not (outcome.effects or outcome.evidence.get("setbacks") or _has_crashed(outcome))


def has_found_no_goods(outcome: Outcome, steps: Steps) -> bool:
    """Whether it gave up after looking in its inventory or a chest. No call then says what it missed there."""
    return has_given_up(outcome) and any(isinstance(step.evidence.get("items"), dict) for _, step in steps[-1:])


def _has_crashed(outcome: Outcome) -> bool:
    """A call that fails raises `RuntimeError`, and so does a skill that gives up."""
    return outcome.reason == "skill_error" and "RuntimeError: " not in outcome.detail


def _excuses(call: Call, outcome: Outcome, chosen: Collection[object]) -> bool:
    """A missing precondition or an interruption: nothing found, nothing to work with, no way there.

    So is a call that passed on what the caller asked for, or anyone could demote a skill by asking for too much.
    """
    if not outcome.verified:
        return outcome.reason not in _MISTAKES or any(value in chosen for value in call.args.values())
    if outcome.evidence.get("drop_taken"):
        return True
    amounts = [amount for amount in chosen if isinstance(amount, int)]
    if call.action == FindBlocks.verb and isinstance(sought := call.args.get("count"), int):
        if any(outcome.evidence["found"] < amount <= sought for amount in amounts):
            return True
    elif call.action == "animals" and any(len(outcome.evidence["animals"]) < amount for amount in amounts):
        return True
    answers = list(outcome.evidence.values())
    return outcome.reason in ("searched", "listed", "looked") and call.action != "recipes" and [] in answers

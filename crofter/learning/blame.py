"""Whether a run that went wrong was the skill's own fault. In doubt it was not: only its own faults demote it."""

from collections.abc import Collection, Sequence

from crofter.actions.sizes import TOO_LARGE
from crofter.core.values import MISCALLS, Call, Outcome

NOTHING_TO_DO = "RuntimeError: nothing_to_do:"
"""How a chore says that it was called at the wrong time. Such a run earns nothing, and costs nothing."""
# The skill broke its contract or its limits, whatever the world was like.
_EXCESSES = ("effect_not_allowed", "action_budget", "skill_cycle", "skills_too_deep", TOO_LARGE)
# A call that no state of the world would have made right, or one aimed at the wrong block.
_BLUNDERS = frozenset(
    {
        *MISCALLS,
        *("unknown_item", "unknown_block", "unknown_animal", "no_recipe", "not_smeltable", "not_a_fuel", "not_a_seed"),
        *("not_food", "wrong_target", "not_a_chest", "not_a_crop", "not_farmland", "not_tillable", "not_ripe"),
        *("nothing_there", "not_diggable", "occupied", "no_support", "harmful"),
    }
)


def is_own_fault(outcome: Outcome, steps: Sequence[tuple[Call, Outcome]], chosen: Collection[object] = ()) -> bool:
    """`steps` are the calls that the run made, in order, and `chosen` the values that its caller gave it."""
    if outcome.reason in _EXCESSES:
        return True
    if outcome.reason == "skill_error":
        if NOTHING_TO_DO in outcome.detail:
            return False
        # What it caught earlier does not excuse the error that ended it.
        return not any(_excuses(*step, chosen) for step in steps[-1:])
    return outcome.reason in ("goal_not_met", "timed_out") and not any(_excuses(*step, chosen) for step in steps)


def _excuses(call: Call, outcome: Outcome, chosen: Collection[object]) -> bool:
    """A missing precondition or an interruption: nothing found, nothing to work with, no way there.

    So is a call that passed on what the caller asked for, or anyone could demote a skill by asking for too much.
    """
    if not outcome.verified:
        return outcome.reason not in _BLUNDERS or any(value in chosen for value in call.args.values())
    if outcome.evidence.get("drop_taken"):
        return True
    if call.action == "find_blocks" and isinstance(sought := call.args.get("count"), int):
        found = len(outcome.evidence["blocks"])
        if any(isinstance(amount, int) and found < amount <= sought for amount in chosen):
            return True
    answers = list(outcome.evidence.values())
    return outcome.reason in ("searched", "listed", "looked") and call.action != "recipes" and [] in answers

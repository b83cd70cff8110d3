"""Verbs that decide a skill's fate."""

from crofter.core.audience import OPERATOR
from crofter.core.values import Json
from crofter.learning import decisions
from crofter.learning.history import history
from crofter.learning.review.case import brief, case_for
from crofter.learning.shipped_skills import offer_shipped
from crofter.operator.verb import VerbCall, verb
from crofter.operator.verbs.skills import unsubmitted


@verb(live=False, reads=True)
async def skill_diff(verb_call: VerbCall, /, name: str) -> Json:
    """What a skill's newest version changes, as a unified diff."""
    library = verb_call.bot.library
    await verb_call.bot.review_queue.catch_up()
    await verb_call.bot.review_queue.check_draft(name)
    decisions.note_shown(library, entry := library.newest(name), verb_call.actor.screen)
    case = brief(case_for(library, entry, OPERATOR))
    return {**verb_call.bot.review_queue.describe(name), "brief": case, "diff": decisions.diff(library, name)}


@verb(live=False, reads=True)
async def skill_history(verb_call: VerbCall, /, name: str, every_run: bool = False) -> Json:
    """A skill's versions, newest first, with who wrote and merged each, its last runs and its last failures."""
    await verb_call.bot.review_queue.catch_up()
    return await history(verb_call.bot.library, name, every_run=every_run)


@verb(live=False, confirm=True)
async def approve_skill(verb_call: VerbCall, /, name: str, digest: str | None = None) -> Json:
    """Merges a candidate, or brings a retired skill back. Its version must be `digest`, else the last shown."""
    await verb_call.bot.review_queue.catch_up()
    was_in_use = (newest := verb_call.bot.library.newest(name)).reviewed and not newest.retired
    seen = digest or decisions.last_shown(verb_call.bot.library, name, verb_call.actor.screen)
    await verb_call.bot.review_queue.approve(name, verb_call.actor.label, seen)
    decisions.forget_shown(verb_call.bot.library, name, verb_call.actor.screen)
    settled = await _settled(verb_call, name)
    settled["warnings"] += ["no draft waited, so nothing was merged"] * was_in_use + await unsubmitted(verb_call, name)
    return settled


@verb(live=False, confirm=True)
async def reject_skill(verb_call: VerbCall, /, name: str, digest: str | None = None) -> Json:
    """Turns a candidate down, and closes its pull request. With `digest`, only if that is still its version."""
    await verb_call.bot.review_queue.catch_up()
    decisions.check_unchanged(verb_call.bot.library.newest(name), digest)
    decisions.reject(verb_call.bot.library, name, verb_call.actor.label)
    decisions.forget_shown(verb_call.bot.library, name, verb_call.actor.screen)
    return await _settled(verb_call, name)


@verb(live=False, confirm=True)
async def retire_skill(verb_call: VerbCall, /, name: str) -> Json:
    """Takes a skill out of use. Its files and its runs stay."""
    await verb_call.bot.review_queue.catch_up()
    decisions.retire(verb_call.bot.library, name, verb_call.actor.label)
    return await _settled(verb_call, name)


@verb(live=False, confirm=True)
async def rollback_skill(verb_call: VerbCall, /, name: str, to: str | None = None) -> Json:
    """Goes back to the version `to`, or else to the skill's last active one."""
    await verb_call.bot.review_queue.catch_up()
    blocker = await decisions.roll_back(verb_call.bot.library, name, verb_call.actor.label, to)
    settled = await _settled(verb_call, name)
    if blocker:
        settled["warnings"].append(f"the rollback holds, but git does not show it. {blocker}")
    reviewed = verb_call.bot.library.reviewed(name)
    return {**settled, "reviewed_version": reviewed and reviewed.skill.revision}


@verb(live=False)
async def update_skills(verb_call: VerbCall, /) -> list[Json]:
    """Offers the shipped skills that this home lacks, or has in an older version, as candidates."""
    await verb_call.bot.review_queue.catch_up()
    names = await offer_shipped(verb_call.bot.library)
    await verb_call.bot.review_queue.catch_up()
    return [verb_call.bot.review_queue.describe(name) for name in names]


async def _settled(verb_call: VerbCall, name: str) -> Json:
    await verb_call.bot.review_queue.catch_up()
    library, described = verb_call.bot.library, verb_call.bot.review_queue.describe(name)
    if (reviewed := library.reviewed(name)) and not reviewed.retired:
        described["warnings"] += [
            f"it breaks a skill that calls it ({it})" for it in library.breaks(reviewed.skill).values()
        ]
    return {**described, "callers": library.callers(name)}

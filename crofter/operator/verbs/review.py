"""Verbs that decide a skill's fate."""

from crofter.core.values import Json
from crofter.learning import decisions
from crofter.learning.shipped_skills import offer_shipped
from crofter.operator.errand import Errand, verb


@verb(live=False, reads=True)
async def skill_diff(errand: Errand, /, name: str) -> Json:
    """What a skill's newest version changes, as a unified diff."""
    await errand.bot.desk.catch_up()
    return {**errand.bot.desk.describe(name), "diff": decisions.diff(errand.bot.library, name)}


@verb(live=False, confirm=True)
async def approve_skill(errand: Errand, /, name: str, digest: str | None = None) -> Json:
    """Merges a candidate, or brings a retired skill back. With `digest`, only if that is still its version."""
    await errand.bot.desk.catch_up()
    await errand.bot.desk.approve(name, errand.actor.label, digest)
    return await _settled(errand, name)


@verb(live=False, confirm=True)
async def reject_skill(errand: Errand, /, name: str, digest: str | None = None) -> Json:
    """Turns a candidate down, and closes its pull request. With `digest`, only if that is still its version."""
    await errand.bot.desk.catch_up()
    decisions.check_unchanged(errand.bot.library.newest(name), digest)
    decisions.reject(errand.bot.library, name, errand.actor.label)
    return await _settled(errand, name)


@verb(live=False, confirm=True)
async def retire_skill(errand: Errand, /, name: str) -> Json:
    """Takes a skill out of use. Its files and its runs stay."""
    await errand.bot.desk.catch_up()
    decisions.retire(errand.bot.library, name, errand.actor.label)
    return await _settled(errand, name)


@verb(live=False, confirm=True)
async def rollback_skill(errand: Errand, /, name: str) -> Json:
    """Goes back to the skill's last active version."""
    await errand.bot.desk.catch_up()
    hindrance = await decisions.roll_back(errand.bot.library, name, errand.actor.label)
    settled = await _settled(errand, name)
    if hindrance:
        settled["warnings"].append(f"the rollback holds, but git does not show it. {hindrance}")
    return settled


@verb(live=False)
async def update_skills(errand: Errand, /) -> list[Json]:
    """Offers the shipped skills that this home lacks, or has in an older version, as candidates."""
    await errand.bot.desk.catch_up()
    names = await offer_shipped(errand.bot.library)
    await errand.bot.desk.catch_up()
    return [errand.bot.desk.describe(name) for name in names]


async def _settled(errand: Errand, name: str) -> Json:
    await errand.bot.desk.catch_up()
    return {**errand.bot.desk.describe(name), "callers": errand.bot.library.callers(name)}

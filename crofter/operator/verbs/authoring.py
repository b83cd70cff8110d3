"""Verbs that write a skill for a client with no files of its own. What they write is a candidate, and no more."""

import asyncio

from crofter.core.audience import EVERYONE
from crofter.core.errors import CrofterError, UsageError
from crofter.core.values import Json
from crofter.learning import decisions, repository
from crofter.learning.check import find_problem
from crofter.learning.library import Library
from crofter.learning.skill import CODE, CONTRACT, GUIDE, Skill, check_name
from crofter.learning.unsent import Unsent
from crofter.operator.verb import VerbCall, verb

LARGEST_FILES = 40 * 1024
"""Of those that one call gives, together."""


@verb(live=False)
async def write_skill(
    verb_call: VerbCall, /, name: str, skill_md: str, skill_py: str | None = None, contract_yaml: str | None = None
) -> Json:
    """Checks the files of a new skill, and commits them as a candidate. Guidance is a SKILL.md alone."""
    library = verb_call.bot.library
    await verb_call.bot.review_queue.catch_up()
    if _newest(library, check_name(name)):
        raise CrofterError(f"There is a skill called {name} already; revise it, or choose another name.")
    return await _propose(verb_call, Skill.read(name, _given(skill_md, skill_py, contract_yaml)), None)


@verb(live=False)
async def revise_skill(
    verb_call: VerbCall,
    /,
    name: str,
    skill_md: str | None = None,
    skill_py: str | None = None,
    contract_yaml: str | None = None,
    replaces: str | None = None,
) -> Json:
    """The newest version with these files in place of its own, as a candidate. `replaces` is a waiting revision."""
    library = verb_call.bot.library
    await verb_call.bot.review_queue.catch_up()
    old = library.newest(name).skill
    if replaces is None and library.waiting(name):
        raise CrofterError(
            f"A draft of {name} waits for review, and this would take its place. "
            "To do that, read the draft, and give its revision as `replaces`."
        )
    if replaces not in (None, old.revision):
        raise CrofterError(f"{replaces[:40]} is not the newest revision of {name}; read the skill again.")
    new = Skill.read(name, {**old.files, **_given(skill_md, skill_py, contract_yaml)})
    if new.revision == old.revision:
        raise CrofterError(f"That changes nothing in {name}; give each file that is to change, whole.")
    return await _propose(verb_call, new, old)


def _given(guide: str | None, code: str | None, contract: str | None) -> dict[str, str]:
    files = {file: text for file, text in ((GUIDE, guide), (CODE, code), (CONTRACT, contract)) if text is not None}
    if sum(len(text.encode()) for text in files.values()) > LARGEST_FILES:
        raise UsageError(f"The files are larger than {LARGEST_FILES // 1024} KB together; split the skill in two.")
    return files


async def _propose(verb_call: VerbCall, skill: Skill, old: Skill | None) -> Json:
    bot, library, name = verb_call.bot, verb_call.bot.library, skill.name
    if problem := await find_problem(skill, bot.gate.registry, library.callees(skill)):
        raise CrofterError(f"{name} was not written: {problem}")
    # A check or a rehearsal would take those edits for the skill, and git would not merge over them.
    if await asyncio.to_thread(repository.read_uncommitted, bot.home, name):
        raise CrofterError(f"Someone is editing skills/{name}/ in the home; submit or remove those edits first.")
    if library.standing.get("rejected", skill):
        raise CrofterError(f"The operator turned this very version of {name} down; change it, or ask them.")
    if any(held.name == name for held, _ in Unsent(bot.home.skill_state / "unsent").all()):
        raise CrofterError(f"An earlier draft of {name} is kept until git takes it, and this would overwrite it.")
    await library.refresh()
    if _newest(library, name) != old:
        raise CrofterError(f"{name} changed while this was checked, so nothing was written; read it again.")
    subject = f"{'Revise' if old else 'Write'} the skill {name}, by way of {verb_call.actor.surface}"
    await library.propose(skill, subject, library.audience(name) if old else EVERYONE)
    decisions.note_shown(library, library.newest(name), verb_call.actor.screen)
    await bot.review_queue.catch_up()
    return bot.review_queue.describe(name)


def _newest(library: Library, name: str) -> Skill | None:
    return library.newest(name).skill if name in library else None

"""Making a candidate skill: from files that an agent sends, from edits in the home, or from the last work."""

import asyncio

from crofter.core.audience import EVERYONE
from crofter.core.errors import CrofterError, UsageError
from crofter.core.home import Home
from crofter.core.values import Json
from crofter.learning import decisions
from crofter.learning.drafting.from_last_work import keep
from crofter.learning.files.skill import CODE, CONTRACT, DEFINING_FILES, GUIDE, Skill, check_name
from crofter.learning.library import Library
from crofter.learning.outside_git import PendingCommits
from crofter.learning.running.check import find_problem
from crofter.learning.versions import checkout, repository
from crofter.operator.verb import VerbCall
from crofter.store import disk

LARGEST_FILES = 40 * 1024
"""Of those that one call gives, together."""


def files(guide: str | None, code: str | None, contract: str | None) -> dict[str, str]:
    given = {file: text for file, text in ((GUIDE, guide), (CODE, code), (CONTRACT, contract)) if text is not None}
    if sum(len(text.encode()) for text in given.values()) > LARGEST_FILES:
        raise UsageError(f"The files are larger than {LARGEST_FILES // 1024} KB together; split the skill in two.")
    return given


async def write(call: VerbCall, name: str, given: dict[str, str]) -> Json:
    library = call.library
    await call.review_queue.catch_up()
    if _newest(library, check_name(name)):
        raise CrofterError(f"There is a skill called {name} already; revise it, or choose another name.")
    return await _propose(call, Skill.read(name, given), None)


async def revise(call: VerbCall, name: str, given: dict[str, str], replaces: str | None) -> Json:
    library = call.library
    await call.review_queue.catch_up()
    old = library.newest(name).skill
    if replaces is None and library.waiting(name):
        raise CrofterError(
            f"A draft of {name} waits for review, and this would take its place. "
            "To do that, read the draft, and give its revision as `replaces`."
        )
    if replaces not in (None, old.revision):
        raise CrofterError(f"{replaces[:40]} is not the newest revision of {name}; read the skill again.")
    new = Skill.read(name, {**old.files, **given})
    if new.revision == old.revision:
        raise CrofterError(f"That changes nothing in {name}; give each file that is to change, whole.")
    return await _propose(call, new, old)


async def _propose(call: VerbCall, skill: Skill, old: Skill | None) -> Json:
    bot, library, name = call.bot, call.library, skill.name
    if problem := await find_problem(skill, bot.gate.registry, library.callees(skill)):
        raise CrofterError(f"{name} was not written: {problem}")
    # A check or a rehearsal would take those edits for the skill, and git would not merge over them.
    if await asyncio.to_thread(repository.read_uncommitted, bot.home, name):
        raise CrofterError(f"Someone is editing skills/{name}/ in the home; submit or remove those edits first.")
    if library.marks.get("rejected", skill):
        raise CrofterError(f"The operator turned this very version of {name} down; change it, or ask them.")
    if any(held.name == name for held, _ in PendingCommits(bot.home.skill_state / "unsent").all()):
        raise CrofterError(f"An earlier draft of {name} is kept until git takes it, and this would overwrite it.")
    await library.refresh()
    if _newest(library, name) != old:
        raise CrofterError(f"{name} changed while this was checked, so nothing was written; read it again.")
    subject = f"{'Revise' if old else 'Write'} the skill {name}, by way of {call.actor.surface}"
    await library.propose(skill, subject, library.audience(name) if old else EVERYONE)
    decisions.note_shown(library, library.newest(name), call.actor.screen)
    await bot.review_queue.catch_up()
    return bot.review_queue.describe(name)


def _newest(library: Library, name: str) -> Skill | None:
    return library.newest(name).skill if name in library else None


async def submit(call: VerbCall, name: str) -> Json:
    """Committed in the checkout, the edits would count as reviewed."""
    bot, library = call.bot, call.library
    await library.refresh()
    if not (skill := await asyncio.to_thread(repository.read_uncommitted, bot.home, name)):
        defining = ", ".join(DEFINING_FILES)
        raise CrofterError(f"skills/{name}/ has no uncommitted edits to {defining}; write the skill there first.")
    if problem := await find_problem(skill, bot.gate.registry):
        raise CrofterError(f"{name} was not submitted: {problem}")
    is_public = library.audience(name) == EVERYONE
    if is_public and name in library.names() and library.versions(name).reviewed == skill:
        raise CrofterError(f"The main branch already holds this very version of {name}, so nothing was changed.")
    # A draft that was held up reaches the branch first, where this one cannot overwrite it.
    try:
        await library.commit_pending()
    except CrofterError as error:
        if any(held.name == name for held, _ in PendingCommits(bot.home.skill_state / "unsent").all()):
            raise CrofterError(f"An earlier draft of {name} is held up, and must go first. {error}") from None
    notes = []
    if not is_public:
        notes.append(await asyncio.to_thread(_keep_private, bot.home, name))
    elif (waiting := library.waiting(name)) and waiting.skill != skill:
        tip = await asyncio.to_thread(_tip, bot.home, name)
        notes.append(f"it replaces the candidate that waited; `git show {tip}:skills/{name}/` has that one")
    await library.propose(skill, f"Submit the skill {name}", publishes=True)
    proposed = Skill.read(name, bot.secrets.hide_within(dict(skill.files)))
    if rejection := library.marks.get("rejected", proposed):
        library.marks.remove(rejection)
        await library.refresh(force=True)
    decisions.note_shown(library, library.newest(name), call.actor.screen)
    notes += await asyncio.to_thread(checkout.take_out, bot.home, proposed)
    described = library.describe(name)
    return {**described, "warnings": [*notes, *described["warnings"]]}


def _tip(home: Home, name: str) -> str:
    with repository.opened(home.root, "read the branches") as repo:
        return str(repo.git.rev_parse("--short=12", f"refs/heads/{repository.BRANCH_PREFIX}{name}"))


def _keep_private(home: Home, name: str) -> str:
    """A public version ends the private one, which git never had. `memory forget` searches each `private` folder."""
    kept = home.skill_state / "published" / "private" / f"{name}.json"
    disk.replace(kept, (home.skill_state / "private" / kept.name).read_bytes())
    return f"the private version that it replaces is kept in {kept.relative_to(home.root)}"


async def keep_last_work(call: VerbCall, name: str) -> Json:
    await call.library.refresh()
    skill, audience = keep(check_name(name), call.bot.journal.recent())
    if problem := await find_problem(skill, call.gate.registry):
        raise CrofterError(problem)
    await call.library.propose(skill, f"Keep the last work as the skill {name}", audience)
    await call.review_queue.catch_up()
    decisions.note_shown(call.library, call.library.newest(name), call.actor.screen)
    return call.review_queue.describe(name)

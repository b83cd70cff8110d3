"""Handing in a skill that was written in the checkout. Committed there, it would count as reviewed."""

import asyncio

from crofter.core.audience import EVERYONE
from crofter.core.errors import CrofterError
from crofter.core.home import Home
from crofter.core.values import Json
from crofter.learning import checkout, decisions, repository
from crofter.learning.check import find_problem
from crofter.learning.skill import DEFINING_FILES, Skill
from crofter.learning.unsent import Unsent
from crofter.operator.verb import VerbCall, verb
from crofter.store import disk


@verb(live=False)
async def submit_skill(verb_call: VerbCall, /, name: str) -> Json:
    """Moves the uncommitted skills/NAME/ to the branch skill/NAME, as a candidate."""
    bot, library = verb_call.bot, verb_call.bot.library
    await library.refresh()
    if not (skill := await asyncio.to_thread(repository.read_uncommitted, bot.home, name)):
        files = ", ".join(DEFINING_FILES)
        raise CrofterError(f"skills/{name}/ has no uncommitted edits to {files}; write the skill there first.")
    if problem := await find_problem(skill, bot.gate.registry):
        raise CrofterError(f"{name} was not submitted: {problem}")
    is_public = library.audience(name) == EVERYONE
    if is_public and name in library.names() and library.versions(name).reviewed == skill:
        raise CrofterError(f"The main branch already holds this very version of {name}, so nothing was changed.")
    # A draft that was held up reaches the branch first, where this one cannot overwrite it.
    try:
        await library.send_unsent()
    except CrofterError as error:
        if any(held.name == name for held, _ in Unsent(bot.home.skill_state / "unsent").all()):
            raise CrofterError(f"An earlier draft of {name} is held up, and must go first. {error}") from None
    notes = []
    if not is_public:
        notes.append(await asyncio.to_thread(_keep_private, bot.home, name))
    elif (waiting := library.waiting(name)) and waiting.skill != skill:
        tip = await asyncio.to_thread(_tip, bot.home, name)
        notes.append(f"it replaces the candidate that waited; `git show {tip}:skills/{name}/` has that one")
    await library.propose(skill, f"Submit the skill {name}", publishes=True)
    proposed = Skill.read(name, bot.secrets.hide_within(dict(skill.files)))
    if rejection := library.standing.get("rejected", proposed):
        library.standing.lift(rejection)
        await library.refresh(anew=True)
    decisions.note_shown(library, library.newest(name), verb_call.actor.screen)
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

"""What an operator or a reviewer decides about a skill. Nothing is deleted, and `approve` undoes a refusal."""

import asyncio
import difflib

from crofter.core.audience import EVERYONE
from crofter.core.errors import CrofterError
from crofter.learning import repository
from crofter.learning.entry import Entry
from crofter.learning.library import Library
from crofter.learning.skill import DEFINING_FILES, Skill


def check_unchanged(entry: Entry, seen: str | None) -> None:
    """`seen` is the digest or the revision that a decision was made on, or the start of one."""
    name = entry.skill.name
    if seen and not (entry.skill.digest.startswith(seen) or entry.skill.revision.startswith(seen)):
        raise CrofterError(f"{name} has changed since you saw it; read `skills diff {name}`, and decide again.")


async def merge(library: Library, entry: Entry) -> None:
    if not entry.reviewed and entry.audience != EVERYONE:
        check_unchanged(library.newest(entry.skill.name), entry.skill.revision)
        library.approve_in_private(entry)
    elif not entry.reviewed:
        async with library.git:
            # A new draft may have been committed while this one was checked.
            versions = (await asyncio.to_thread(library.reader.read_all)).get(entry.skill.name)
            if not versions or versions.proposed != entry.skill:
                raise CrofterError(f"{entry.skill.name} has just changed; read it, and decide again.")
            await asyncio.to_thread(repository.merge, library.home, entry.skill.name)


async def note_approval(library: Library, entry: Entry, by: str) -> None:
    """Once it is merged. This also brings a retired skill back."""
    if entry.retired or not entry.reviewed:
        library.standing.lift(library.standing.get("retired", entry.skill))
        library.standing.lift(library.standing.get("rejected", entry.skill))
        library.journal.note("skill_approved", skill=entry.skill.name, digest=entry.skill.digest, by=by)
        await library.refresh(anew=True)


def reject(library: Library, name: str, by: str) -> None:
    draft = library.proposed(name)
    if not draft:
        raise CrofterError(f"No draft of {name} waits for review; `skills retire {name}` takes it out of use.")
    if not draft.retired:
        library.standing.set("rejected", draft.skill, by=by)
        library.journal.note("skill_rejected", skill=name, digest=draft.skill.digest, by=by)


def retire(library: Library, name: str, by: str) -> None:
    if library.proposed(name):
        reject(library, name, by)
    if (reviewed := library.reviewed(name)) and not reviewed.retired:
        library.standing.set("retired", reviewed.skill, by=by)
        callers = library.callers(name)
        library.journal.note("skill_retired", skill=name, digest=reviewed.skill.digest, by=by, callers=callers)


async def roll_back(library: Library, name: str, by: str) -> str | None:
    """Goes back to the last active version, else to the one before on the main branch.

    That holds at once, by a record. Returns the reason if the checkout could not be made to show it too.
    """
    current, on_main = library.reviewed(name), library.versions(name).reviewed
    if not current or not on_main:
        raise CrofterError(f"{name} was never merged, so there is nothing to go back to; `skills reject` drops it.")
    tree, target = await _before(library, current.skill)
    library.standing.set("rolled_back", on_main, tree=tree, by=by)
    library.standing.lift(library.standing.get("active", current.skill))
    library.standing.lift(library.standing.get("retired", target))
    library.journal.note("rolled_back", skill=name, digest=target.digest, was=current.skill.digest, by=by)
    try:
        async with library.git:
            await asyncio.to_thread(repository.restore, library.home, target, library.versions(name).tree)
    except CrofterError as error:
        return str(error)
    finally:
        await library.refresh(anew=True)
    return None


def diff(library: Library, name: str) -> str:
    """What the newest version changes in the one that it replaces, as a unified diff."""
    newest, reviewed = library.newest(name), library.reviewed(name)
    earlier = library.last_active(name, but=newest.skill)
    old = reviewed if not newest.reviewed else earlier[1] if earlier else None
    lines: list[str] = []
    for file in DEFINING_FILES:
        before, after = (entry.skill.files.get(file, "").splitlines() if entry else [] for entry in (old, newest))
        lines += difflib.unified_diff(before, after, f"a/skills/{name}/{file}", f"b/skills/{name}/{file}", lineterm="")
    return "".join(f"{line}\n" for line in lines)


async def _before(library: Library, current: Skill) -> tuple[str, Skill]:
    if active := library.last_active(current.name, but=current):
        return active[0], active[1].skill
    history = await asyncio.to_thread(library.reader.history, current.name)
    # From its first appearance, so that a second rollback does not return to what the first one left.
    first = max((place for place, (_, skill) in enumerate(history) if skill.digest == current.digest), default=0)
    for tree, skill in history[first + 1 :]:
        if not skill.problem and not library.runs.tally(skill).demoted:
            return tree, skill
    raise CrofterError(f"{current.name} has no earlier version that works; `skills retire` takes it out of use.")

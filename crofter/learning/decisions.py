"""What an operator or a reviewer decides about a skill. Nothing is deleted, and `approve` undoes a refusal."""

import asyncio
import difflib
from itertools import dropwhile

from crofter.core.audience import EVERYONE
from crofter.core.errors import CrofterError, UsageError
from crofter.learning.choice import Change, Entry
from crofter.learning.files.skill import DEFINING_FILES, Skill
from crofter.learning.library import Library
from crofter.learning.versions import repository

SHORTEST_VERSION = 4


def check_unchanged(entry: Entry, seen: str | None) -> None:
    """`seen` is the digest or the revision that a decision was made on, or the start of one."""
    name = entry.skill.name
    if seen and not _is_called(entry.skill.digest, entry.skill.revision, seen):
        raise CrofterError(
            f"{name} has changed since you saw it: it is now version {entry.skill.revision}, not {seen[:20]}. "
            f"Read `skills diff {name}`, and decide again."
        )


def note_shown(library: Library, entry: Entry, surface: str) -> None:
    """So that a later approval is for this draft, and for none that has replaced it."""
    name, revision = entry.skill.name, entry.skill.revision
    if not entry.reviewed and (library.marks.find("shown", name, surface) or {}).get("revision") != revision:
        library.marks.note("shown", name, surface, revision=revision)


def last_shown(library: Library, name: str, surface: str) -> str | None:
    """While a draft waits: the one last shown there and not decided there, or else an undecided one shown anywhere."""

    def is_decided(revision: str) -> bool:
        arrivals = set(library.reader.arrivals(name, revision)) - library.before_draft(name, revision)
        is_merged = arrivals or revision in library.versions(name).held
        return bool(is_merged or library.marks.find("rejected", name, revision))

    if not library.waiting(name):
        return None
    if here := library.marks.find("shown", name, surface):
        return str(here["revision"])
    # What an agent has read, its person has not.
    marks = [mark for mark in library.marks.all("shown", name) if not mark["version"].endswith(" agent")]
    return next((mark["revision"] for mark in reversed(marks) if not is_decided(mark["revision"])), None)


def forget_shown(library: Library, name: str, surface: str) -> None:
    """Once it has been decided there."""
    library.marks.remove(library.marks.find("shown", name, surface))


async def merge(library: Library, entry: Entry) -> None:
    if entry.reviewed:
        return
    # A new draft may have been committed while this one was checked.
    await library.refresh()
    async with library.git:
        if library.versions(entry.skill.name).proposed != entry.skill:
            raise CrofterError(f"{entry.skill.name} has just changed; read it, and decide again.")
        if entry.audience == EVERYONE:
            await asyncio.to_thread(repository.merge, library.home, entry.skill.name)
        else:
            library.approve_in_private(entry.skill)


async def note_approval(library: Library, entry: Entry, by: str) -> None:
    """Once it is merged. This also brings a retired skill back."""
    if not entry.reviewed:
        library.marks.note("approved", entry.skill.name, entry.skill.revision, by=by)
    if entry.retired or not entry.reviewed:
        library.marks.remove(library.marks.get("retired", entry.skill))
        library.marks.remove(library.marks.get("rejected", entry.skill))
        library.marks.remove(library.marks.get("rolled_back", entry.skill))
        library.journal.note("skill_approved", skill=entry.skill.name, digest=entry.skill.digest, by=by)
        await library.refresh(force=True)


def reject(library: Library, name: str, by: str) -> None:
    draft = library.proposed(name)
    if not draft:
        raise CrofterError(f"No draft of {name} waits for review; `skills retire {name}` takes it out of use.")
    if not draft.retired:
        library.marks.set("rejected", draft.skill, by=by)
        library.journal.note("skill_rejected", skill=name, digest=draft.skill.digest, by=by)


def retire(library: Library, name: str, by: str) -> None:
    if library.proposed(name):
        reject(library, name, by)
    if (reviewed := library.reviewed(name)) and not reviewed.retired:
        library.marks.set("retired", reviewed.skill, by=by)
        callers = library.callers(name)
        facts = {"digest": reviewed.skill.digest, "audience": reviewed.audience}
        library.journal.note("skill_retired", skill=name, **facts, by=by, callers=callers)


async def rollback_target(library: Library, name: str, to: str | None = None) -> Skill:
    """The version that is named, else the last active one, else the one before on the main branch."""
    current = library.reviewed(name)
    if not current:
        raise CrofterError(f"{name} was never merged, so there is nothing to go back to; `skills reject` drops it.")
    change = _named(library, name, to) if to else await _before(library, current.skill)
    target = await library.read_version(name, change.tree)
    if target.problem:
        raise CrofterError(f"Version {change.revision} of {name} is broken, so nothing was changed: {target.problem}")
    if target == current.skill:
        raise CrofterError(f"{name} is at version {change.revision} already.")
    return target


async def roll_back(library: Library, name: str, by: str, to: str | None = None) -> str | None:
    """That holds at once, by a record. Returns the reason if the checkout could not be made to show it too."""
    target = await rollback_target(library, name, to)
    current, versions, marks = library.reviewed(name), library.versions(name), library.marks
    assert current and versions.reviewed
    change = _named(library, name, target.revision)
    kept = [each.digest for each in library.not_undone(name)]
    needs_git = change.digest not in kept[1:] and target != versions.reviewed
    if needs_git and (blocker := await _restore(library, target)):
        raise CrofterError(f"Only a commit can bring version {change.revision} of {name} back. {blocker}")
    if target.digest == versions.reviewed.digest or needs_git:
        marks.remove(marks.get("rolled_back", versions.reviewed))
    else:
        marks.set("rolled_back", versions.reviewed, tree=change.tree, by=by)
    for digest in {current.skill.digest, *kept[: kept.index(change.digest) if change.digest in kept else 0]}:
        marks.note("undone", name, digest, sync=True, by=by)
    marks.remove(marks.get("undone", target))
    marks.remove(marks.get("retired", target))
    facts = {"digest": target.digest, "revision": target.revision, "was": current.skill.digest}
    library.journal.note("rolled_back", skill=name, **facts, by=by, audience=current.audience)
    try:
        return None if needs_git or target == versions.reviewed else await _restore(library, target)
    finally:
        await library.refresh(force=True)


def diff(library: Library, name: str) -> str:
    """What the newest version changes in the one that it replaces, as a unified diff."""
    version_set = library.version_set(name)
    newest = version_set.newest
    old = version_set.last_active if newest.reviewed else version_set.reviewed
    lines: list[str] = []
    for file in DEFINING_FILES:
        before, after = (entry.skill.files.get(file, "").splitlines() if entry else [] for entry in (old, newest))
        lines += difflib.unified_diff(before, after, f"a/skills/{name}/{file}", f"b/skills/{name}/{file}", lineterm="")
    return "".join(f"{line}\n" for line in lines)


async def _restore(library: Library, target: Skill) -> str | None:
    """Returns why it could not be restored, if so."""
    try:
        async with library.git:
            if library.audience(target.name) == EVERYONE:
                tree = library.versions(target.name).line[-1].tree
                await asyncio.to_thread(repository.restore, library.home, target, tree)
            else:
                library.approve_in_private(target)
    except CrofterError as error:
        return str(error)
    return None


def _is_called(digest: str, revision: str, version: str) -> bool:
    if len(version := version.strip().lower()) < SHORTEST_VERSION:
        raise UsageError(f"A version has at least {SHORTEST_VERSION} characters, as `skills history` shows them.")
    return digest.startswith(version) or revision.startswith(version)


def _named(library: Library, name: str, version: str) -> Change:
    merged = library.merged(name, library.versions(name).line)
    found = [change for change in merged if change.tree and _is_called(change.digest, change.revision, version)]
    if not found:
        raise CrofterError(
            f"The main branch has never held a version {version[:20]} of {name}; `skills history {name}` lists them."
        )
    if len({change.digest for change in found}) > 1:
        raise UsageError(f"Several versions of {name} begin with {version}; give more of it.")
    return found[-1]


async def _before(library: Library, current: Skill) -> Change:
    name, active = current.name, library.version_set(current.name).last_active
    earlier = list(dropwhile(lambda change: change.digest != current.digest, library.not_undone(name)))[1:]
    for change in earlier:
        if active and change.digest != active.skill.digest:
            continue
        skill = await library.read_version(name, change.tree)
        if not (skill.problem or library.runs.tally(skill).demoted or library.marks.get("undone", skill)):
            return change
    raise CrofterError(f"{name} has no earlier version that works; `skills retire` takes it out of use.")

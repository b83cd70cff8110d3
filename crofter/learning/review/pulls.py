"""Keeps the home's candidates and the forge's pull requests in step. A pass can be cut short anywhere and run again."""

import contextlib
import logging
import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from crofter.core.audience import EVERYONE
from crofter.core.errors import CrofterError
from crofter.core.home import Home
from crofter.learning import decisions
from crofter.learning.choice import Entry
from crofter.learning.evidence.runs import Run
from crofter.learning.files.differences import differences
from crofter.learning.files.skill import EVIDENCE
from crofter.learning.library import MOST_EVIDENCE_COMMITS, Library
from crofter.learning.review import markdown
from crofter.learning.review.address import RemoteAddress
from crofter.learning.review.case import Case, case_for
from crofter.learning.review.forge import Forge, Pull, with_retries
from crofter.learning.review.pacing import paced
from crofter.learning.review.remote import Remote
from crofter.learning.review.tracking import Threads, Tracked, Tracking
from crofter.learning.versions.repository import BRANCH_PREFIX
from crofter.store.journal import Journal

# A pass publishes that many, and more only for so long: an approval waits for its end.
PUBLISHED_A_PASS, PUBLISHING_WALL_SECONDS = 3, 8


class Pulls:
    def __init__(
        self, library: Library, home: Home, journal: Journal, address: RemoteAddress, reviewers: tuple[str, ...]
    ) -> None:
        self.tracking = Tracking(home.skill_state / "pulls.jsonl", address.url)
        self.forge = Forge(address) if address.api and address.token else None
        self.threads = Threads(self.forge, self.tracking, reviewers) if self.forge else None
        self._wants_token = bool(address.api and not address.token)
        self._library = library
        self._journal = journal
        self._remote = Remote(home, address)
        self._last_published: dict[str, float] = {}

    async def sync(self) -> None:
        """One skill's error does not hold up the others; the first is raised at the end."""
        errors: list[CrofterError] = []
        pulls = await self._fetch()
        async for tracked in paced(self.tracking.open()):
            with _collected(errors):
                await self._follow(tracked, pulls.get(tracked.number))
        began = time.monotonic()
        for count, draft in enumerate(await self._outdated()):
            if count >= PUBLISHED_A_PASS and time.monotonic() - began > PUBLISHING_WALL_SECONDS:
                break
            self._last_published[draft.skill.name] = began
            with _collected(errors):
                await self._publish(draft, pulls)
        for tracked in self.tracking.open():
            with _collected(errors):
                await self._post_replies(tracked)
        if self.threads:
            with _collected(errors):
                await self.threads.poll(pulls)
        if errors:
            raise errors[0]
        if self._wants_token:
            raise CrofterError("Candidates are pushed, but a pull request needs SKILLS_REMOTE_TOKEN; set it in .env.")

    async def merge(self, draft: Entry) -> None:
        """By a pull request that shows this very draft, which is opened if need be."""
        assert self.forge
        library, name, pulls = self._library, draft.skill.name, await self._fetch()
        if (tracked := self.tracking.get(name)) and tracked.state == "open" and not draft.retired:
            await self._follow(tracked, pulls.get(tracked.number))
        if not library.waiting(name) and library.versions(name).reviewed == draft.skill:
            return
        if not (now := library.proposed(name)) or now.skill != draft.skill or (now.retired and not draft.retired):
            raise CrofterError("It has just been changed or closed; read it, and decide again.")
        # Else a pull request that its rules hold up would be closed again at the next pass.
        library.marks.remove(library.marks.get("rejected", draft.skill))
        await self._publish(library.waiting(name) or draft, pulls, to_merge=True)
        tracked, head = self.tracking[name], self._remote.head(name)
        if not head or await self._remote.read(name) != draft.skill:
            raise CrofterError(f"The branch of {tracked.url} does not hold this version.")
        if other := await self._remote.stray_change(name):
            raise CrofterError(f"{tracked.url} also changes {other}; read that, and merge it on the forge.")
        await self.forge.merge(tracked.number, head)
        self.tracking.end(name, "merged")
        # It is merged, whatever comes of this; the next pass fetches again.
        with contextlib.suppress(CrofterError):
            await self._remote.fetch()

    async def _fetch(self) -> dict[int, Pull]:
        was_empty = await self._remote.fetch()
        await self._library.refresh()
        # Gitea denies for a moment longer that an empty repository has pull requests at all.
        pulls = await (with_retries(self._look) if was_empty else self._look())
        if any(pull.state == "merged" for pull in pulls.values()):
            await self._remote.fetch()
            await self._library.refresh()
        return pulls

    async def _look(self) -> dict[int, Pull]:
        if not self.forge:
            return {}
        pulls = {pull.number: pull for pull in await self.forge.open_pulls()}
        for pull in pulls.values():
            tracked = self.tracking.get(pull.branch.removeprefix(BRANCH_PREFIX))
            if tracked and tracked.state == "closed" and tracked.number == pull.number:
                self._reopened(tracked)
        for tracked in self.tracking.open():
            if tracked.number and tracked.number not in pulls:
                pulls[tracked.number] = await self.forge.pull(tracked.number)
        return pulls

    def _reopened(self, tracked: Tracked) -> None:
        if tracked.skill in self._library and (draft := self._library.proposed(tracked.skill)):
            self._library.marks.remove(self._library.marks.get("rejected", draft.skill))
            self.tracking.change(tracked.skill, state="open")

    async def _follow(self, tracked: Tracked, pull: Pull | None) -> None:
        """Applies in the home what happened on the forge, and closes what was decided in the home."""
        library, name = self._library, tracked.skill
        draft, head = library.waiting(name), self._remote.head(name)
        is_shown = draft is not None and draft.skill.revision == tracked.revision
        if pull and pull.state != "open":
            if pull.state == "merged" and name in library and (merged := library.reviewed(name)):
                if draft and is_shown:
                    # It was edited there before the merge, so the home's draft is outdated.
                    library.marks.set("rejected", draft.skill, by=pull.url)
                self._journal.note("skill_approved", skill=name, digest=merged.skill.digest, by=pull.url)
            elif is_shown:
                decisions.reject(library, name, pull.url)
            self.tracking.end(name, pull.state)
        elif not draft:
            await self._close(tracked)
        # A reviewer's own commit goes before a revision that they have not seen.
        elif head and head != tracked.head and (is_shown or name in self.tracking.revising):
            theirs = await self._remote.read(name)
            if theirs and theirs.files and theirs.revision not in (tracked.revision, draft.skill.revision):
                facts = [] if theirs.problem else differences(draft.skill, theirs)
                self.tracking.change(name, edit=theirs.revision, edit_changes=facts)
                await library.propose(theirs, f"Take in the reviewer's edit of {name}")
                self.tracking.change(name, revision=theirs.revision, shown="")
            self.tracking.change(name, head=head, sync=False)

    async def _close(self, tracked: Tracked) -> None:
        if self.forge and tracked.number:
            # If it was merged a moment ago, the next pass sees that.
            if (await self.forge.pull(tracked.number)).state != "open":
                return
            await self.forge.say(tracked.number, "The operator settled this in the bot's home, so it is closed here.")
            await self.forge.close(tracked.number)
        self.tracking.end(tracked.skill, "closed")

    async def _outdated(self) -> list[Entry]:
        """The drafts that the remote does not show as they are. Those with a reply first; none holds up the rest."""
        found: list[tuple[bool, float, Entry]] = []
        async for name in paced(self._library.waiting_names(EVERYONE)):
            draft, tracked = self._library.waiting(name), self.tracking.get(name)
            if not draft or (tracked and name in self.tracking.revising and tracked.state != "open"):
                continue
            if not (tracked and self._is_in_step(tracked, draft)) and not draft.skill.problem:
                found.append((not (tracked and tracked.replies), self._last_published.get(name, 0), draft))
        return [draft for *_, draft in sorted(found, key=lambda each: each[:2])]

    def _is_in_step(self, tracked: Tracked, draft: Entry) -> bool:
        is_described = not self.forge or (tracked.number and tracked.described == _described(draft))
        return bool(tracked.state == "open" and tracked.shown == _shown(draft) and is_described)

    async def _publish(self, draft: Entry, pulls: dict[int, Pull], *, to_merge: bool = False) -> None:
        skill, name, library = draft.skill, draft.skill.name, self._library
        tracked = self.tracking.get(name)
        if not tracked or tracked.state != "open":
            tracked = self.tracking.put(Tracked(name), sync=False)
        if self._is_in_step(tracked, draft):
            return
        # Runs are counted as they come, also while this waits for the forge.
        shown, described, case = _shown(draft), _described(draft), case_for(library, draft, EVERYONE)
        title = markdown.title(draft, is_new=not library.reviewed(name))
        if tracked.shown != shown:
            is_evidence = tracked.revision == skill.revision
            # One more commit would start the checks again, and can dismiss an approval.
            if not (is_evidence and tracked.number and (to_merge or await self._is_approved(tracked))):
                files = {**skill.files, EVIDENCE: library.evidence(skill)}
                await self._remote.publish(name, files, f"Record the runs of {name}" if is_evidence else title)
                self.tracking.change(name, revision=skill.revision, head=self._remote.head(name) or "")
            self.tracking.change(name, shown=shown, sync=False)
        if self.forge:
            branch, body = BRANCH_PREFIX + name, await self._body(case)
            # One may be open that a crash kept from being recorded.
            pull = next((each for each in pulls.values() if each.branch == branch and each.state == "open"), None)
            if pull:
                await self.forge.describe(pull.number, body)
            else:
                pull = await with_retries(partial(self.forge.open, branch, self._remote.main, title, body))
                self._journal.note("pull_request", skill=name, digest=skill.digest, url=pull.url)
            self.tracking.change(name, number=pull.number, url=pull.url, described=described)

    async def _is_approved(self, tracked: Tracked) -> bool:
        return bool(self.forge and await self.forge.is_approved(tracked.number))

    async def _body(self, case: Case) -> str:
        library, skill = self._library, case.entry.skill
        breaks = library.breaks(skill, EVERYONE)
        diff = decisions.diff(library, skill.name) if library.reviewed(skill.name) else ""
        return markdown.body(case, await self._show(skill.name, [*case.fixes, *case.runs], only=True), breaks, diff)

    async def _post_replies(self, tracked: Tracked) -> None:
        """Only once the branch holds what they speak of, and only while the pull request is open."""
        name = tracked.skill
        if not (self.forge and tracked.number and tracked.replies and (draft := self._library.waiting(name))):
            return
        if draft.skill.revision != tracked.revision and not draft.skill.problem:
            return
        for reply in tracked.replies:
            table = markdown.runs_table(reply.runs, await self._show(name, reply.runs)) if reply.runs else ""
            if (await self.forge.pull(tracked.number)).state != "open":
                return
            said = await self.forge.say(tracked.number, f"{reply.text}\n\n{table}".strip())
            now = self.tracking[name]
            self.tracking.change(name, replies=now.replies[1:], said=[*now.said, said])
            self.tracking.revising.discard(name)

    async def _show(self, name: str, runs: Sequence[Run], *, only: bool = False) -> markdown.Pictures:
        """Publishes the pictures that the remote lacks. With `only`, those of other runs are forgotten."""
        assert self.forge
        known, wanted = self.tracking[name].pictures, [picture for run in runs for picture in run.pictures]
        found = {picture: self._library.runs.picture(picture) for picture in wanted if picture not in known}
        if new := {picture: content for picture, content in found.items() if content}:
            try:
                commit = await self._remote.publish_pictures(name, {Path(each).name: new[each] for each in new})
                known = {**known, **dict.fromkeys(new, commit)}
            except CrofterError as error:
                # A forge's own hook may refuse such a ref, and the pull request is worth more than its pictures.
                logging.getLogger(__name__).warning("The pull request of %s lacks pictures: %s", name, error)
        shown = {picture: known[picture] for picture in wanted if picture in known}
        self.tracking.change(name, pictures=shown if only else known, sync=False)
        return {each: await self.forge.picture_url(commit, Path(each).name) for each, commit in shown.items()}


def _shown(draft: Entry) -> str:
    runs = min(len(draft.tally.recent), MOST_EVIDENCE_COMMITS)
    return f"{draft.skill.revision} {runs} {draft.proven} {draft.status}"


def _described(draft: Entry) -> str:
    """A description costs no commit, so it shows every run, a late failure too."""
    return f"{_shown(draft)} {draft.tally.recent[-1:]} {draft.tally.faults} {bool(draft.fault)}"


@contextlib.contextmanager
def _collected(errors: list[CrofterError]) -> Iterator[None]:
    try:
        yield
    except CrofterError as error:
        errors.append(error)

"""Answers reviewers: a question with words, a request for a run with a rehearsal, and one for a change with a draft.

The model says only which of these a comment asks for. What a reply tells of runs and changes comes from their records.
"""

import asyncio
import logging
import re
import secrets
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from crofter.core.audience import EVERYONE
from crofter.core.clock import Clock
from crofter.core.errors import UsageError
from crofter.core.pairs import parse_pairs, split_pairs
from crofter.core.secrets import Secrets
from crofter.core.tasks import first_of
from crofter.core.values import Ended, Json, Origin, Outcome, Rank
from crofter.kernel.registry import Registry
from crofter.kernel.services import Services
from crofter.learning import decisions
from crofter.learning.evidence.recording import record_rehearsal
from crofter.learning.evidence.runs import Run
from crofter.learning.files.code import bind
from crofter.learning.files.skill import Skill
from crofter.learning.library import Library
from crofter.learning.rehearsal.runner import RehearsalRunner
from crofter.learning.review import markdown
from crofter.learning.review.case import Case, case_for
from crofter.learning.review.forge import Comment
from crofter.learning.review.pacing import repeat
from crofter.learning.review.queue import ReviewQueue
from crofter.learning.review.tracking import Reply, Tracked, Tracking
from crofter.learning.review.upkeep import LATER, MODEL_DOWN, SECONDS_AFTER_OUTAGE, attempt
from crofter.learning.running.check import find_problem

MOST_RUNS = 3
SECONDS_WHILE_BUSY = 5
_TYPED_RUN = re.compile(r"""run(?: +\w+=(?:"[^"]*"|[^\s"]\S*))*[.!]?""", re.IGNORECASE)
_REVIEW = Origin("review", "A reviewer", Rank.OPERATOR, inherited=EVERYONE)


@dataclass(frozen=True)
class Thread:
    """All that the model reads. None of it is private, and none is a stranger's comment."""

    case: Case
    replaces: Skill | None
    earlier: Sequence[Comment]
    new: Sequence[Comment]
    edited: frozenset[str]
    """The ids of the new comments that were read before in other words."""


@dataclass(frozen=True)
class ReviewerRequest:
    answer: str = ""
    change: str = ""
    runs: list[Json] = field(default_factory=list)
    """The arguments of each."""


Read = Callable[[Thread], Awaitable[ReviewerRequest]]
"""Raises `Ended`, with the reason `model_unavailable` when it is worth asking again."""


class Conversation:
    def __init__(
        self,
        library: Library,
        review_queue: ReviewQueue,
        read: Read | None,
        revise: Callable[..., Awaitable[Outcome]],
        registry: Registry,
        services: Services,
    ) -> None:
        self._review_queue = review_queue
        self._library = library
        self._read = read
        self._revise = partial(revise, asked=True)
        self._registry = registry
        self._services = services
        self._secrets = services.get(Secrets)
        self._model_back_at = 0.0
        self._waiting_for_model: dict[str, list[str]] = {}
        """For each skill, the comments that were found to need a model."""

    async def run(self) -> None:
        await repeat(self.answer_all, self._review_queue.synced, self._services.settings.skills_poll_seconds)

    async def answer_all(self) -> None:
        """One round of answers."""
        for name in [each.skill for each in self._tracking.all()] if self._review_queue.tracking else ():
            tracked = self._tracking[name]
            if tracked.state == "open" and self._is_due(tracked):
                work = self._try_edit if tracked.edit else self._answer
                await first_of(work(tracked), self._until_superseded(tracked))
                await self._review_queue.sync()
            if (now := self._tracking[name]).state != "open" and name in self._tracking.revising:
                await self._drop_revision(now)

    @property
    def _tracking(self) -> Tracking:
        assert self._review_queue.tracking
        return self._review_queue.tracking

    @property
    def _has_model(self) -> bool:
        return bool(self._read) and self._services.clock.monotonic() >= self._model_back_at

    def _is_due(self, tracked: Tracked) -> bool:
        if not (tracked.edit or tracked.asked) or not tracked.number or tracked.replies:
            return False
        is_answerable = tracked.edit or self._has_model or self._waiting_for_model.get(tracked.skill) != tracked.asked
        return bool(is_answerable and self._library.waiting(tracked.skill))

    async def _until_superseded(self, before: Tracked) -> None:
        """Returns when the pull request ends, or a reviewer commits to it."""
        changed = asyncio.Event()
        with self._tracking.listeners.during(lambda _: changed.set()):
            while True:
                now = self._tracking[before.skill]
                if (now.state, now.number) != ("open", before.number) or now.edit not in ("", before.edit):
                    return
                await changed.wait()
                changed.clear()

    async def _drop_revision(self, tracked: Tracked) -> None:
        """One that was committed just as its pull request ended would else open another."""
        await self._library.commit_pending()
        await self._library.refresh()
        if self._library.waiting(tracked.skill):
            decisions.reject(self._library, tracked.skill, tracked.url or "the forge")
        self._tracking.revising.discard(tracked.skill)

    async def _try_edit(self, tracked: Tracked) -> None:
        # The pass that found it may not have committed it in the home yet.
        await self._review_queue.sync()
        await self._review_queue.check_draft(tracked.skill)
        told, runs = await self._rehearse(tracked.skill, [{}])
        self._queue(tracked, [markdown.taken_in(tracked.edit_changes), *told], runs, edit="", edit_changes=[])

    async def _answer(self, tracked: Tracked) -> None:
        name, comments = tracked.skill, await self._review_queue.comments(tracked.skill)
        new = [each for each in comments if each.key in self._tracking[name].asked]
        typed = next((each for each in new if _TYPED_RUN.fullmatch(each.text)), None)
        if not new:
            self._tracking.change(name, asked=[])
            return
        if typed and (typed is new[0] or not self._has_model):
            new, (told, runs) = [typed], await self._typed_run(name, typed)
        elif request := await self._interpret(name, comments, new):
            told = [markdown.prose(request.answer)] if request.answer else []
            if request.change:
                # If the pull request is still open, the comments are read again beside the new draft.
                if (outcome := await self._change(name, request.change, new)).reason == "superseded":
                    return
                if outcome.reason == MODEL_DOWN:
                    self._model_back_at = self._services.clock.monotonic() + SECONDS_AFTER_OUTAGE
                    self._wait_for_model(tracked)
                    return
                told.append(markdown.revised(outcome))
            about_runs, runs = await self._rehearse(name, request.runs)
            told += about_runs
        else:
            self._wait_for_model(tracked)
            return
        # More may have been asked meanwhile.
        left = [key for key in self._tracking[name].asked if key not in {each.key for each in new}]
        told = [markdown.addressed(new), *told] if told else []
        self._queue(tracked, told, runs, asked=left, told_of_delay=tracked.told_of_delay and not self._has_model)

    def _wait_for_model(self, tracked: Tracked) -> None:
        self._waiting_for_model[tracked.skill] = self._tracking[tracked.skill].asked
        if not tracked.told_of_delay:
            self._queue(tracked, [markdown.MODEL_DOWN if self._read else markdown.NO_MODEL], [], told_of_delay=True)

    async def _interpret(self, name: str, comments: list[Comment], new: list[Comment]) -> ReviewerRequest | None:
        """None while there is no model."""
        if not (self._read and self._has_model):
            return None
        heard, replaced = self._tracking[name].heard, self._library.reviewed(name)
        edited = frozenset(each.id for each in new if sum(key.startswith(f"{each.id}@") for key in heard) > 1)
        case = case_for(self._library, self._library.newest(name), EVERYONE)
        earlier = [each for each in comments if each not in new]
        try:
            return await self._read(Thread(case, replaced.skill if replaced else None, earlier, new, edited))
        except Ended as ended:
            if ended.outcome.reason != MODEL_DOWN:
                return ReviewerRequest(
                    f"I could not work out what you ask for: {ended.outcome.detail}. Please say it again."
                )
            self._model_back_at = self._services.clock.monotonic() + SECONDS_AFTER_OUTAGE
            return None

    async def _change(self, name: str, change: str, comments: Sequence[Comment]) -> Outcome:
        quoted = "\n".join(f"- {each.words}" for each in comments)
        why = self._secrets.hide(f"A reviewer asks for this change: {change}\nTheir own words:\n{quoted}")
        self._tracking.revising.add(name)
        while (outcome := await attempt(self._revise, name, why)).reason in LATER and outcome.reason != MODEL_DOWN:
            await Clock().sleep(SECONDS_WHILE_BUSY)
        if not outcome.verified:
            self._tracking.revising.discard(name)
        return outcome

    async def _typed_run(self, name: str, comment: Comment) -> tuple[list[str], list[Run]]:
        try:
            arguments = parse_pairs(split_pairs(comment.text[len("run") :].rstrip(".!")))
        except UsageError as error:
            return [markdown.not_run(str(error))], []
        return await self._rehearse(name, [arguments])

    async def _rehearse(self, name: str, wanted: Sequence[Json]) -> tuple[list[str], list[Run]]:
        """What to say, and the runs. Nothing that a comment asks for runs on the server."""
        skill, runs, told = self._library.newest(name).skill, list[Run](), list[str]()
        for given in wanted[:MOST_RUNS]:
            try:
                runs.append(await self._one_run(skill, given))
            except UsageError as error:
                told.append(markdown.not_run(str(error)))
            except Exception:
                # Its words may name the machine's folders. Were it raised, the model would be paid at each poll.
                logging.getLogger(__name__).warning("A rehearsal of %s could not run", name, exc_info=True)
                told.append(markdown.not_run("The rehearsal broke off; the bot's log says why."))
        told = [*dict.fromkeys(told), *[f"I make at most {MOST_RUNS} runs at a time."] * (len(wanted) > MOST_RUNS)]
        return told + [f"**I rehearsed** version `{skill.revision}` in a practice world:"] * bool(runs), runs

    async def _one_run(self, skill: Skill, given: Json) -> Run:
        """Raises `UsageError` with what the reviewer may be told."""
        library, called = self._library, self._library.callees(skill)
        if (problem := await find_problem(skill, self._registry, called)) or not skill.program:
            raise UsageError(problem or "It is guidance, with no code to run.")
        try:
            arguments = bind(skill.program.parameters, {**await self._required(skill), **given})
            skill.program.contract.goals(arguments)
        except UsageError as error:
            raise UsageError(f"{error} It is called as: {skill.usage}") from None
        runner = await RehearsalRunner.around_the_bot(self._services, _REVIEW)
        rehearsal = await runner.rehearse(skill, arguments, called, seed=1 + secrets.randbelow(1000))
        await record_rehearsal(library, self._services.clock, skill, arguments, rehearsal, EVERYONE)
        return [run for run in library.runs_for(EVERYONE, skill) if run.rehearsal][-1]

    async def _required(self, skill: Skill) -> Json:
        """For each argument with no default, the last value that any version was given in public."""
        assert skill.program
        if not (names := {each.name for each in skill.program.parameters if each.default is None}):
            return {}
        runs = await asyncio.to_thread(self._library.runs.containing, "skill", skill.name)
        return {
            key: value for run in runs for key, value in run.for_audience(EVERYONE).arguments.items() if key in names
        }

    def _queue(self, before: Tracked, told: list[str], runs: list[Run], **fields: object) -> None:
        """The next pass posts it, so a forge that is down or a disk that is full costs no work twice."""
        now = self._tracking[before.skill]
        if (now.state, now.number) == ("open", before.number):
            replies = [Reply(self._secrets.hide("\n\n".join(told)), runs)] if told else []
            self._tracking.change(before.skill, sync=False, replies=[*now.replies, *replies], **fields)

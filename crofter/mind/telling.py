"""Whoever loses a job, a draft, a question or a request is told why, here. If they are away, they hear on return."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import Iterator, Sequence

from crofter.actions.action import Means
from crofter.actions.jobs import CHANGE_OF_WORLD, SHUTDOWN, Job
from crofter.actions.projects import asked_by
from crofter.body.outbox import Letter
from crofter.core.audience import OPERATOR
from crofter.core.plural import counted
from crofter.core.prompts import Prompts
from crofter.core.values import Ended, Event, Origin, Rank, Status
from crofter.mind.conversations import Conversations
from crofter.mind.reports import report
from crofter.store.journal import Journal
from crofter.store.mailbox import Mailbox, Message

CHECK_SECONDS = 5
HEARD_SECONDS = 300
"""Someone who speaks under a nickname or through a relay is in no list of players, and counts as there for so long."""
MOST_EXPIRIES_NAMED = 20
LONGEST_QUOTED = 80
_CUT_OFF = ("interrupted", "disconnected", "died", "world_changed")
_OPERATOR = "operator"


class Teller:
    def __init__(self, means: Means, mailbox: Mailbox, conversations: Conversations, journal: Journal) -> None:
        self.mailbox = mailbox
        self._means = means
        self._conversations = conversations
        self._journal = journal
        self._stirred = asyncio.Event()
        self._gone: set[str] = set()
        self._heard: dict[str, float] = {}
        self._owed: Counter[Message] = Counter()
        means.jobs.listeners.add(self._follow_jobs)
        means.body.listeners.add(self._follow_players)
        journal.listeners.add(self._follow_projects)

    def phrases(self, to: Origin) -> Prompts:
        return self._conversations.phrases_for(to.label, to.words)

    def tell(self, to: Origin, text: str) -> None:
        """Where they asked: by whisper for a whisper, and off the game for the operator there."""
        if to.in_game and text:
            self.mailbox.post(to, text)
            self._stirred.set()
        elif to.is_off_game_operator and text:
            self.tell_operator(text)

    def tell_operator(self, text: str) -> None:
        self._journal.note("tell_operator", topic="jobs", text=text)

    def say(self, to: Origin, key: str, /, **values: object) -> None:
        """A stock phrase, in their language. It may quote their `$request`, since several of theirs can wait."""
        values.setdefault("request", to.words if len(to.words) <= LONGEST_QUOTED else f"{to.words[:LONGEST_QUOTED]}...")
        self.tell(to, self.phrases(to).phrase(key, who=to.who, requester=to.who, **values))

    def tell_what_stays_behind(self) -> None:
        """At a change of world. Approved jobs and escalations belong to the old one, which may never come back."""
        jobs = [job for job in self._means.jobs.queued() if job.escalation]
        escalations = [each for each in self._means.escalations.pending() if not each.for_area]
        for asker in (*(job.requester for job in jobs), *(each.origin for each in escalations)):
            if asker.in_game:
                self.say(asker, "left_behind")
        counts = {"approved job": len(jobs), "escalation": len(escalations)}
        if left := " and ".join(counted(count, kind) for kind, count in counts.items() if count):
            self.tell_operator(f"{left} will stay with the world that I have left, until I am in it again.")

    @contextlib.contextmanager
    def owing(self, to: Origin) -> Iterator[None]:
        """While an answer is owed. If a kill or a stop ends this, they hear of it after the next start."""
        message = self.mailbox.post(to, self.phrases(to).phrase("lost.answer.cut_off", who=to.who), held=True)
        self._owed[message] += 1
        yield
        self._owed -= Counter([message])
        if not self._owed[message]:
            self.mailbox.remove(message)

    async def arrives(self, to: Origin, letters: Sequence[Letter]) -> bool:
        """Whether the lines left the outbox while the player was there."""
        with self.owing(to):
            return all(await asyncio.gather(*(letter.sent for letter in letters))) and to.who not in self._gone

    async def run(self) -> None:
        """Until it is cancelled."""
        while True:
            self._stirred.clear()
            self._expire_escalations()
            if message := await self._next_message():
                letters = self._means.body.outbox.say(message.text, message.audience)
                if all(await asyncio.gather(*(letter.sent for letter in letters))) and message.who not in self._gone:
                    self.mailbox.remove(message)
                    continue
                self._stirred.clear()
            with contextlib.suppress(TimeoutError):
                async with self._means.clock.timeout(CHECK_SECONDS):
                    await self._stirred.wait()

    async def _next_message(self) -> Message | None:
        now = self._means.clock.monotonic()
        self._heard = {who: at for who, at in self._heard.items() if now - at < HEARD_SECONDS}
        if not (due := [each for each in self.mailbox.due() if each.who not in self._gone]):
            return None
        try:
            online = (await self._means.body.observe()).players
        except Ended:
            return None
        return next((each for each in due if each.who in online or each.who in self._heard), None)

    def _follow_players(self, event: Event) -> None:
        match event.kind:
            case "spawned":
                self._gone.clear()
                self._heard.clear()
            case "player_joined":
                self._gone.discard(event.data["player"])
            case "player_left":
                self._gone.add(event.data["player"])
            case "heard":
                self._gone.discard(event.data["speaker"])
                self._heard[event.data["speaker"]] = self._means.clock.monotonic()

    def _follow_projects(self, event: Event) -> None:
        """Its steps run unattended, so nobody waits to say that it has stopped."""
        if event.kind != "project" or event.data["state"] not in ("paused", "aborted"):
            return
        project = self._means.projects.get(event.data["name"])
        if project and project.audience != OPERATOR and project.why != asked_by(project.by):
            starter = Origin("chat", project.by, Rank.SUMMONS, verified=project.verified, inherited=project.audience)
            self.say(starter, f"lost.project.{project.state}", name=project.name, why=project.why)

    def _follow_jobs(self, event: Event) -> None:
        job: Job = event.data["job"]
        asker = job.requester
        if job.is_told:
            return
        if event.kind == "paused" and asker.in_game:
            self.say(asker, "job_paused", action=job.call.action)
        elif event.kind == "ended":
            self._tell_operator_of(job)
            if asker.in_game and (text := self._ending(job, asker)):
                self.tell(asker, text)
                job.is_told = True

    def _tell_operator_of(self, job: Job) -> None:
        """Unless the command that they typed shows it."""
        assert job.outcome
        is_theirs = job.escalation or job.origin.is_off_game_operator
        is_late = job.escalation and job.ticket and job.ticket.has_waited and job.outcome.status is not Status.CANCELLED
        own = (_OPERATOR, job.origin.who) if job.origin.is_off_game_operator else (_OPERATOR,)
        if is_theirs and (is_late or _is_lost(job, own)):
            approved = f", approved as escalation {job.escalation}" if job.escalation else ""
            ending = f"I {job.outcome.detail}" if job.outcome.verified else job.outcome.detail
            again = "" if job.outcome.verified else " It is not run again."
            self.tell_operator(
                f"Job {job.id} (`{job.call.action}`{approved}) is {job.outcome.status}: {ending}.{again}"
            )

    def _ending(self, job: Job, asker: Origin) -> str:
        """Empty when the one who waits for the job can say it in the usual way, or nothing need be said."""
        assert job.outcome
        outcome, phrases = job.outcome, self.phrases(asker)
        request = job.call.action == "learn" and job.call.args.get("request")
        about = {"who": asker.who, "action": job.call.action, "request": str(request)[:LONGEST_QUOTED]}
        if job.stopped_by == SHUTDOWN or outcome.reason == "interrupted":
            return phrases.phrase("learning.cut_short" if request else "lost.job.shut_down", **about)
        if outcome.status is Status.CANCELLED:
            key = "lost.job.replaced" if job.replaced_by else "lost.job.stopped"
            key = "lost.job.other_world" if job.stopped_by == CHANGE_OF_WORLD else key
            return phrases.phrase(key, **about) if _is_lost(job, (asker.who,)) else ""
        is_heard = self._means.body.connected and outcome.reason != "disconnected" and asker.who not in self._gone
        if (is_heard or not job.admitted) and not job.asker:
            return ""
        if request and not is_heard:
            ending = outcome.detail if outcome.verified else f"could not learn it: {outcome.detail}"
            return phrases.phrase("learning.ended", ending=ending, **about)
        # "I'm here" is no news an hour later.
        is_news = job.asker or not outcome.verified
        text = report(job, phrases) if is_news else ""
        return phrases.phrase("late", text=text, **about) if text else ""

    def _expire_escalations(self) -> None:
        expired = self._means.escalations.expire()
        for each in expired[-MOST_EXPIRIES_NAMED:]:
            self.tell_operator(f"Escalation {each.id}, from {each.origin.label}, has expired without your answer.")
        if more := len(expired[:-MOST_EXPIRIES_NAMED]):
            self.tell_operator(f"{more:,} older escalations have expired too.")
        for each in expired:
            if each.origin.in_game:
                self.say(each.origin, "expired")


def _is_lost(job: Job, by_themselves: tuple[str, ...]) -> bool:
    assert job.outcome
    if job.outcome.status is Status.CANCELLED:
        return (job.replaced_by.who if job.replaced_by else job.stopped_by) not in by_themselves
    return job.admitted and job.outcome.reason in _CUT_OFF

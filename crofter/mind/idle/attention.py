"""Whether people want the bot just now. Times are game seconds of `Clock.monotonic`."""

import math

TALK_PAUSE = 15
# Talk that never lets up holds the work for this long, and is then ignored for as long.
LONGEST_TALK = 60
PROJECTS_AFTER = 60
# The answer to "start a project" is no reason to keep that project waiting.
ANSWER_WITHIN, PROJECT_BEGINS_AFTER = 10, 2


class Attention:
    def __init__(self, idle_after: float | None, now: float) -> None:
        self._idle_after = math.inf if idle_after is None else idle_after
        self._wanted_at = now
        self._project_at = -math.inf
        self._talk_began = self._talk_ends = self._deaf_until = -math.inf

    def wanted(self, now: float) -> None:
        """Someone addressed the bot, was answered by it, or had it do something."""
        self._wanted_at = now

    def overheard(self, now: float) -> None:
        if now < self._deaf_until:
            return
        if now >= self._talk_ends:
            self._talk_began = now
        self._talk_ends = min(now + TALK_PAUSE, self._talk_began + LONGEST_TALK)
        if self._talk_ends < now + TALK_PAUSE:
            self._deaf_until = self._talk_ends + LONGEST_TALK

    def project_given(self, now: float) -> None:
        self._project_at = now

    def is_listening(self, now: float) -> bool:
        return now < self._talk_ends

    def may_idle(self, now: float) -> bool:
        return now - self._wanted_at >= self._idle_after

    def may_work_on_projects(self, now: float) -> bool:
        just_given = self._wanted_at - self._project_at <= ANSWER_WITHIN
        return self.may_idle(now) or now - self._wanted_at >= (PROJECT_BEGINS_AFTER if just_given else PROJECTS_AFTER)

    def was_wanted_since(self, then: float) -> bool:
        return self._wanted_at > then

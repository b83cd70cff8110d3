"""What was said lately on each surface and in which language, and how the bot stands with each speaker."""

import math
import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from crofter.core.clock import Clock, RateLimit
from crofter.core.prompts import Prompts
from crofter.mind.commands import HELP, typed_verb
from crofter.mind.request import PUBLIC, Line, Request
from crofter.store.traces import Traces

KEPT_LINES = 48
MOST_KEPT = 256
ATTENTIVE_SECONDS = 45
INSTANT_WALL_SECONDS = 3
MOST_INSTANT_REPLIES = 12
IGNORE_SECONDS = 600
LONGEST_HEARD = 4096
MOST_LINES_A_MINUTE = 120
FULL_HELP_SECONDS = 300

T = TypeVar("T")


@dataclass
class Speaker:
    phrases: Prompts
    answered_at: float = -math.inf
    awaits_reply: bool = False
    """Whether the bot's last line to them was only talk, and they have said nothing since."""
    instant_replies: int = 0
    ignored_until: float = -math.inf
    lines: RateLimit = field(default_factory=lambda: RateLimit(MOST_LINES_A_MINUTE, 60))
    refusals: RateLimit = field(default_factory=lambda: RateLimit(1, 60))
    full_helps: RateLimit = field(default_factory=lambda: RateLimit(1, FULL_HELP_SECONDS))


@dataclass
class Conversations:
    clock: Clock
    prompts: Prompts
    _lines: dict[str, deque[Line]] = field(default_factory=dict)
    _speakers: dict[str, Speaker] = field(default_factory=dict)

    def add(self, conversation: str, line: Line) -> None:
        _touch(self._lines, conversation, lambda: deque(maxlen=KEPT_LINES)).append(line)

    def forget(self, traces: Traces, own_name: str) -> None:
        """Their whispers, their lines, and the bot's that repeat them. What other players said stays."""
        for conversation, lines in list(self._lines.items()):
            is_public = conversation == PUBLIC
            kept = (
                line
                for line in lines
                if not traces.is_called(line.speaker)
                and ((is_public and line.speaker != own_name) or not traces.shows_in(line.text))
            )
            self._lines[conversation] = deque(kept, maxlen=KEPT_LINES)
            if traces.is_called(conversation.removeprefix("whisper:")) and not is_public:
                del self._lines[conversation]

    def before(self, request: Request, own_name: str) -> list[Line]:
        """Its conversation without its own lines, or those that came later and will get their turn."""
        new = [line for each in (request, *request.others) for line in each.lines]
        lines = list(self._lines.get(request.conversation, ()))
        end = max((index for index, line in enumerate(lines) if line in new), default=0)
        return [line for at, line in enumerate(lines) if line not in new and (at < end or line.speaker == own_name)]

    def phrases_for(self, who: str, words: str) -> Prompts:
        """In the language of the words, or else the one that they last spoke."""
        # A command's outcome is worded in English, which would stand in brackets in every answer of another language.
        if typed_verb(words) not in (None, HELP.action):
            return self.prompts
        speaker = self._speaker(who)
        speaker.phrases = language_of(words, self.prompts) or speaker.phrases
        return speaker.phrases

    def answered(self, who: str, *, only_talk: bool) -> None:
        speaker = self._speaker(who)
        speaker.answered_at, speaker.awaits_reply = self.clock.monotonic(), only_talk
        if not only_talk:
            speaker.instant_replies = 0

    def is_talking_with(self, who: str) -> bool:
        return self.clock.monotonic() - self._speaker(who).answered_at < ATTENTIVE_SECONDS

    def ignores(self, who: str) -> bool:
        return self.clock.monotonic() < self._speaker(who).ignored_until

    def is_flooding(self, who: str) -> bool:
        """Counts a line of theirs."""
        return not self._speaker(who).lines.allows(self.clock.monotonic())

    def may_tell_limit(self, who: str) -> bool:
        """Only now and then, or the refusals would be a flood themselves."""
        return self._speaker(who).refusals.allows(self.clock.monotonic())

    def may_help_in_full(self, who: str) -> bool:
        """The whole list takes several lines of everyone's chat."""
        return self._speaker(who).full_helps.allows(self.clock.monotonic())

    def count_reply(self, who: str) -> bool:
        """True for the reply that shows them to be a machine, which would keep the two talking for ever."""
        speaker, now = self._speaker(who), self.clock.monotonic()
        if not speaker.awaits_reply:
            return False
        speaker.awaits_reply = False
        instant = now - speaker.answered_at <= INSTANT_WALL_SECONDS * self.clock.speed
        speaker.instant_replies = speaker.instant_replies + 1 if instant else 0
        if speaker.instant_replies < MOST_INSTANT_REPLIES:
            return False
        speaker.instant_replies, speaker.ignored_until = 0, now + IGNORE_SECONDS
        return True

    def _speaker(self, who: str) -> Speaker:
        return _touch(self._speakers, who, lambda: Speaker(self.prompts))


def _touch(kept: dict[str, T], key: str, make: Callable[[], T]) -> T:
    """The entry, which becomes the newest. Past the bound the oldest goes."""
    kept[key] = kept.pop(key) if key in kept else make()
    if len(kept) > MOST_KEPT:
        del kept[next(iter(kept))]
    return kept[key]


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W\d]+", text.lower().replace("ё", "е"))


def common_words(prompts: Prompts) -> set[str]:
    return set(words_of(str(prompts.native.get("language.words", ""))))


def language_of(line: str, prompts: Prompts) -> Prompts | None:
    """By the letters and words that each file of phrases lists. None for numbers, names and `!commands`."""
    words = words_of(line[:400])

    def signs(language: Prompts) -> int:
        letters = set(str(language.native.get("language.letters", "")))
        common = set() if line.startswith("!") else common_words(language)
        return sum(word in common or not letters.isdisjoint(word) for word in words)

    likeliest = max(prompts.languages, key=signs)
    return likeliest if signs(likeliest) else None

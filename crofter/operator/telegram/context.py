"""What the parts of the Telegram door share: who is trusted, the bag, and ways to write to a chat or complain."""

from dataclasses import replace

from pydantic import BaseModel

from crofter.core.audience import OPERATOR, Audience
from crofter.operator.service import Operator, tell_failure
from crofter.operator.telegram.access import Access
from crofter.operator.telegram.outbox import Letter, TelegramOutbox
from crofter.operator.views import printable
from crofter.store import json_file

NAME = "Telegram"


class Marks(BaseModel):
    """What must outlast a restart, apart from the letters."""

    moved: dict[int, int] = {}
    taken: list[int] = []
    """The ids of the last updates."""
    told: dict[str, float] = {}
    """When each recent trouble was pushed."""
    candidates: list[float] = []
    """When each recent one was pushed."""
    digest: str = ""
    """The day of the last one."""


def listeners_in(chat: int) -> Audience:
    return Audience.of_group(chat) if chat < 0 else OPERATOR


class TelegramContext:
    def __init__(self, operator: Operator, access: Access) -> None:
        folder = operator.bot.home.state / "_telegram"
        self.operator = operator
        self.access = access
        self.bag = TelegramOutbox(folder)
        self._marks_file = folder / "marks.json"
        self.marks = json_file.read(self._marks_file, Marks)
        self._complaints: set[str] = set()
        access.moved = self.marks.moved
        self.bag.keep_only(access.reachable)

    def mark(self, **changed: object) -> None:
        self.marks = self.marks.model_copy(update=changed)
        json_file.write(self._marks_file, self.marks)

    def send(self, chat: int, letter: Letter) -> None:
        """`chat` is its present id. The bag knows it by the listed one."""
        if not (listed := self._as_listed(chat)):
            return
        if self.bag.post(listed, replace(letter, text=self.operator.bot.secrets.hide(printable(letter.text)))):
            lost = f"Too many messages waited for the Telegram chat {chat}, so the oldest went; the journal has them."
            if self.complain(f"full {listed}", lost):
                self.bag.post(listed, Letter(lost, urgent=True))

    def reply(self, reply_to: str, letter: Letter | str) -> None:
        """`reply_to` is the chat's id, and after a slash that of any topic."""
        chat, _, topic = reply_to.partition("/")
        letter = Letter(letter) if isinstance(letter, str) else letter
        self.send(int(chat), replace(letter, urgent=True, topic=int(topic) if topic else None))

    def push(self, letter: Letter, in_groups: Letter | None = None, audience: Audience = OPERATOR) -> None:
        """A group may have players in it, so what is not for them has a stand-in there."""
        for chat in self.access.chats:
            self.send(chat, in_groups if in_groups and not audience.admits(listeners_in(chat)) else letter)

    def try_again(self) -> None:
        for chat in self.access.reachable:
            self.bag.news[chat].set()

    def follow_group(self, old: int, new: int) -> None:
        if listed := self._as_listed(old):
            self.access.moved[listed] = new
            self.mark(moved=self.access.moved)
            self.complain(f"moved {old}", f"The Telegram group {old} is now {new}; put that in its place in .env.")

    def complain(self, about: str, sentence: str) -> bool:
        """Tells the other surfaces, once until it is mended. Returns whether it was news."""
        if is_news := about not in self._complaints:
            self._complaints.add(about)
            tell_failure(self.operator, NAME, sentence)
        return is_news

    def mended(self, about: str) -> None:
        self._complaints.discard(about)

    def _as_listed(self, chat: int) -> int | None:
        return next((each for each in self.access.reachable if self.access.now_called(each) == chat), None)

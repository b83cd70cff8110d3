"""Which chats and people are obeyed, and how Telegram is reached."""

import re
from dataclasses import dataclass, field

from crofter.core.errors import UsageError
from crofter.core.settings import Settings


@dataclass
class Access:
    token: str = field(repr=False)
    api_url: str
    listed: tuple[int, ...]
    users: frozenset[int]
    moved: dict[int, int] = field(default_factory=dict)
    """A group gets a new id when it becomes a supergroup; this has it under the old one."""

    @classmethod
    def of(cls, settings: Settings) -> "Access | None":
        """None when Telegram is off. Raises `UsageError` for a setting that cannot be right."""
        if not settings.telegram_bot_token:
            return None
        token = settings.telegram_bot_token.get_secret_value()
        if not re.fullmatch(r"\d+:[\w-]+", token, re.ASCII):
            raise UsageError("TELEGRAM_BOT_TOKEN is not a token; copy the whole of it, colon and all, from @BotFather.")
        if not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", url := settings.telegram_api_url):
            raise UsageError("TELEGRAM_API_URL is not an address; write one such as http://127.0.0.1:8081.")
        chats = _ids("TELEGRAM_OPERATOR_CHAT_ID", settings.telegram_operator_chat_id)
        users = _ids("TELEGRAM_OPERATOR_USER_ID", settings.telegram_operator_user_id)
        # A private chat has the id of its user, and a group a negative one.
        people = frozenset(each for each in (*chats, *users) if each > 0)
        return cls(token, url.rstrip("/").removesuffix("/bot"), chats, people)

    @property
    def chats(self) -> list[int]:
        return list(dict.fromkeys(map(self.present_id, self.listed)))

    @property
    def reachable(self) -> tuple[int, ...]:
        """Those who are obeyed in a group get their private answers in their own chat, even if it is not listed."""
        return tuple(dict.fromkeys((*self.listed, *self.users)))

    def present_id(self, chat: int) -> int:
        return self.moved.get(chat, chat)

    def trusts(self, chat: int, user: int) -> bool:
        return chat in self.chats and user in self.users


def _ids(name: str, words: tuple[str, ...]) -> tuple[int, ...]:
    for word in words:
        if not re.fullmatch(r"-?[0-9]{1,18}", word):
            raise UsageError(f"{name} takes numbers, not {word[:40]}; send /start to the bot, and it tells you yours.")
    return tuple(map(int, words))

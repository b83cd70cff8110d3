"""python-telegram-bot's client, what its errors mean to the owner, and finding an owner's chat."""

import contextlib
import datetime
import logging
import secrets
import warnings
from collections.abc import AsyncIterator, Callable

import httpx
import telegram
from telegram.error import Conflict, InvalidToken, RetryAfter, TelegramError
from telegram.request import HTTPXRequest

from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.core.proxies import UnusableProxy, http_proxy, via_proxy
from crofter.operator.telegram.access import Access

WAIT_SECONDS = 180


@contextlib.asynccontextmanager
async def connect(access: Access) -> AsyncIterator[telegram.Bot]:
    """Sends nothing yet, so that an outage at the start is like any other."""
    # At INFO, httpx logs each address, and the token is a part of it.
    logging.getLogger("httpx").setLevel(logging.WARNING)
    # The library logs a traceback for each page of a gateway that is down, and raises the error as well.
    logging.getLogger("telegram").setLevel(logging.CRITICAL)
    try:
        # Given a transport, httpx reads no proxy settings of its own.
        way = {"transport": httpx.AsyncHTTPTransport(proxy=http_proxy(access.api_url))}
    except UnusableProxy as error:
        raise CrofterError(f"Telegram cannot be reached: {error}.") from None
    async with HTTPXRequest(read_timeout=15, write_timeout=15, connect_timeout=10, httpx_kwargs=way) as request:
        yield telegram.Bot(access.token, f"{access.api_url}/bot", request=request, get_updates_request=request)


def explain(error: TelegramError, access: Access) -> str:
    if isinstance(error, InvalidToken):
        return "Telegram refuses the token; check TELEGRAM_BOT_TOKEN against @BotFather, and start again."
    if isinstance(error, Conflict):
        return "Another program is taking this Telegram bot's messages; stop it, or give each home its own bot."
    cause = f"{error.message[:200]}{via_proxy(access.api_url)}"
    return f"Telegram cannot be reached ({cause}); check the network and TELEGRAM_API_URL."


def explain_unreachable_chat(chat: int, error: TelegramError) -> str:
    return (
        f"Telegram will not deliver to chat {chat} ({error.message}); "
        "send the bot /start there, or fix TELEGRAM_OPERATOR_CHAT_ID."
    )


def topic_of(message: telegram.MaybeInaccessibleMessage) -> int | None:
    """A chain of replies has a thread's id too, but Telegram sends nothing to that."""
    return message.message_thread_id if isinstance(message, telegram.Message) and message.is_topic_message else None


def seconds_asked(error: RetryAfter) -> float:
    # The library warns that this number will become a timedelta; either will do.
    with warnings.catch_warnings(action="ignore"):
        wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, datetime.timedelta) else wait


async def find_chat(access: Access, tell: Callable[[str], object]) -> dict[str, str]:
    """The settings that trust whoever sends the bot a code. Anyone can write to a bot, so any message will not do."""
    code, offset = f"{secrets.randbelow(10**8):08}", None
    try:
        async with connect(access) as client, Clock.wall_timeout(WAIT_SECONDS):
            name = (await client.get_me()).username
            tell(f"Open https://t.me/{name}?start={code} and tap Start, or send @{name} this: /start@{name} {code}")
            while True:
                for update in await client.get_updates(offset, timeout=10):
                    offset, message = update.update_id + 1, update.message
                    words = (message.text or "").split() if message else []
                    if message and message.from_user and not message.sender_chat and code in words:
                        await client.get_updates(offset, timeout=0)
                        await client.send_message(
                            message.chat_id, "Crofter will report to this chat.", message_thread_id=topic_of(message)
                        )
                        in_group = (
                            {"TELEGRAM_OPERATOR_USER_ID": str(message.from_user.id)} if message.chat_id < 0 else {}
                        )
                        return {"TELEGRAM_OPERATOR_CHAT_ID": str(message.chat_id), **in_group}
    except TelegramError as error:
        raise CrofterError(explain(error, access)) from None
    except TimeoutError:
        raise CrofterError("The code did not arrive; the running bot answers /start with the id.") from None

"""python-telegram-bot's client, and what its errors mean to the owner."""

import contextlib
import datetime
import logging
import warnings
from collections.abc import AsyncIterator

import httpx
import telegram
from telegram.error import Conflict, InvalidToken, RetryAfter, TelegramError
from telegram.request import HTTPXRequest

from crofter.core.errors import CrofterError
from crofter.core.proxies import UnusableProxy, by_way_of, http_proxy
from crofter.operator.telegram.access import Access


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
    cause = f"{error.message[:200]}{by_way_of(access.api_url)}"
    return f"Telegram cannot be reached ({cause}); check the network and TELEGRAM_API_URL."


def explain_unreachable_chat(chat: int, error: TelegramError) -> str:
    return (
        f"Telegram will not deliver to chat {chat} ({error.message}); "
        "send the bot /start there, or mend TELEGRAM_OPERATOR_CHAT_ID."
    )


def topic_of(message: telegram.MaybeInaccessibleMessage) -> int | None:
    """A chain of replies has a thread's id too, but Telegram sends nothing to that."""
    return message.message_thread_id if isinstance(message, telegram.Message) and message.is_topic_message else None


def seconds_asked(error: RetryAfter) -> float:
    # The library warns that this number will become a timedelta; either will do.
    with warnings.catch_warnings(action="ignore"):
        wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, datetime.timedelta) else wait

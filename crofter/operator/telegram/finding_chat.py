"""Helps an owner to their chat's id: they send the bot a code, and the chat that it came from is theirs."""

import secrets
from collections.abc import Callable

from telegram.error import TelegramError

from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.operator.telegram.access import Access
from crofter.operator.telegram.client import connect, explain, topic_of

WAIT_SECONDS = 180


async def find_chat(access: Access, tell: Callable[[str], object]) -> dict[str, str]:
    """The settings that trust the sender there. Anyone can write to a bot, so the first message is not enough."""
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

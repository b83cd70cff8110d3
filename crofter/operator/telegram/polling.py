"""Takes Telegram's updates by long polling, and lets through only what a trusted person has just said or tapped."""

import contextlib
import logging
import re
from collections.abc import Awaitable

import telegram
from telegram.error import BadRequest, Conflict, InvalidToken, RetryAfter, TelegramError

from crofter.core.audience import EVERYONE
from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.core.tasks import Tasks
from crofter.operator.telegram.client import explain, seconds_asked, topic_of
from crofter.operator.telegram.context import TelegramContext
from crofter.operator.telegram.handlers import Handlers
from crofter.operator.telegram.messages import MENU, as_chat_commands
from crofter.operator.telegram.outbox import Message
from crofter.operator.verb import Actor
from crofter.operator.views import one_line

POLL_SECONDS = 30
LONGEST_RETRY_SECONDS = 30
FAILURES_TO_TELL = 3
OLDEST_SECONDS = 60
"""Telegram keeps messages for a day, and yesterday's /leave must not run today."""
MOST_STRANGERS_A_DAY = 20
_KINDS = ("message", "edited_message", "callback_query")


class Poller:
    def __init__(self, context: TelegramContext, client: telegram.Bot) -> None:
        self._context = context
        self._operator = context.operator
        self._client = client
        self._clock = Clock()
        self._tasks = Tasks()
        self._me: telegram.User | None = None
        self._offset: int | None = None
        self._tapped: set[str] = set()
        """The fingerprints of the decisions whose tap is being carried out."""
        self._strangers: set[tuple[object, ...]] = set()

    async def run(self) -> None:
        """Returns only when the token is refused."""
        failures = 0
        try:
            while True:
                try:
                    await self._poll(0 if failures else POLL_SECONDS)
                except RetryAfter as error:
                    await self._clock.sleep(seconds_asked(error))
                except InvalidToken as error:
                    self._context.report("token", explain(error, self._context.access))
                    return
                except TelegramError as error:
                    failures += 1
                    await self._back_off(error, failures)
                else:
                    if failures:
                        self._context.resolved("network")
                        self._context.try_again()
                    failures = 0
        finally:
            await self._tasks.cancel_all()

    async def _back_off(self, error: TelegramError, failures: int) -> None:
        sentence = explain(error, self._context.access)
        if isinstance(error, Conflict):
            # Sending still works, and commands that go astray are worth hearing of on the phone.
            if self._context.report("conflict", sentence):
                self._context.push(Message(sentence))
        elif failures >= FAILURES_TO_TELL:
            self._context.report("network", sentence)
        await self._clock.sleep(min(2 ** min(failures - 1, 10), LONGEST_RETRY_SECONDS))

    async def _poll(self, seconds: int) -> None:
        if not self._me:
            me = await self._client.get_me()
            await self._client.delete_webhook()
            await self._client.set_my_commands(list(MENU.items()))
            self._me = me
        updates = await self._client.get_updates(self._offset, timeout=seconds, allowed_updates=_KINDS)
        # After a quiet week Telegram numbers anew, so an offset is sent only to confirm what has just come.
        self._offset = updates[-1].update_id + 1 if updates else None
        if not updates:
            return
        # Until that confirmation they would come again after a crash, and run twice.
        taken = self._context.saved.taken
        self._context.save(taken=[update.update_id for update in updates])
        for update in updates:
            if update.update_id in taken:
                continue
            if update.callback_query:
                self._tasks.start(self._take_tap(update.callback_query))
            elif message := update.message or update.edited_message:
                self._tasks.start(self._take_message(message, edited=not update.message))

    async def _take_message(self, message: telegram.Message, *, edited: bool) -> None:
        if message.migrate_to_chat_id:
            self._context.follow_group(message.chat_id, message.migrate_to_chat_id)
        if not message.from_user or (text := self._meant_for_us(message)) is None:
            return
        if not (handlers := self._handlers_for(message, message.from_user)):
            await self._refuse(message, message.from_user)
        elif edited:
            handlers.reply("An edited message does not run; send it again.", EVERYONE)
        elif message.forward_origin:
            handlers.reply("A forwarded message is someone else's words, so it does not run.", EVERYONE)
        elif (age := (self._clock.now() - message.date).total_seconds()) > OLDEST_SECONDS:
            late = f"“{one_line(text)[:60]}” was sent {age / 60:.0f} min ago, so it did not run; send it again."
            handlers.reply(late, EVERYONE)
        elif not text:
            handlers.reply("The bot reads only text.", EVERYONE)
        elif command := re.fullmatch(r"/(\w+)(?:@\w+)?\s*(.*)", text, re.DOTALL):
            await _answering(handlers, handlers.command(command[1].lower(), command[2]))
        else:
            await _answering(handlers, handlers.talk(text))

    def _meant_for_us(self, message: telegram.Message) -> str | None:
        """In a group, people also talk to each other and to other bots."""
        assert self._me
        text, mention = (message.text or "").strip(), re.compile(rf"@{self._me.username}\b", re.IGNORECASE)
        if command := re.match(r"/\w+(@\w+)?", text):
            return text if not command[1] or mention.fullmatch(command[1]) else None
        answers_us = message.reply_to_message and message.reply_to_message.from_user == self._me
        return mention.sub("", text).strip() if message.chat_id > 0 or answers_us or mention.search(text) else None

    async def _take_tap(self, query: telegram.CallbackQuery) -> None:
        if not query.message:
            return
        chat, (button, _, fingerprint) = query.message.chat.id, (query.data or "").partition(":")
        handlers = self._handlers_for(query.message, query.from_user, is_tap=True)
        if not handlers or fingerprint in self._tapped:
            if not handlers:
                self._is_new_stranger(chat, query.from_user)
            with contextlib.suppress(TelegramError):
                await query.answer("That is under way." if handlers else "Only the bot's operators may.", not handlers)
            return
        self._tapped.add(fingerprint)
        try:
            await _answering(handlers, self._carry_out(query, handlers, button, fingerprint))
        finally:
            self._tapped.discard(fingerprint)

    async def _carry_out(
        self, query: telegram.CallbackQuery, handlers: Handlers, button: str, fingerprint: str
    ) -> None:
        try:
            # A tap has no date, but Telegram takes no answer to an old one.
            await query.answer("On it.")
        except TelegramError as error:
            late = "reached the bot too late" if isinstance(error, BadRequest) else "could not be confirmed"
            raise CrofterError(f"A tap {late}, so it did nothing; tap again.") from None
        if await handlers.tap(button, fingerprint):
            with contextlib.suppress(TelegramError, TypeError):
                await query.edit_message_reply_markup(None)

    def _handlers_for(
        self, message: telegram.MaybeInaccessibleMessage, user: telegram.User, *, is_tap: bool = False
    ) -> Handlers | None:
        chat, topic = message.chat.id, topic_of(message)
        # A button that they asked for in a group may have been sent to their own chat, listed or not.
        is_own_button = is_tap and chat == user.id and chat in self._context.access.users
        if not (is_own_button or self._context.access.trusts(chat, user.id)):
            return None
        # Whoever has just written may have unblocked the bot.
        self._context.try_again()
        player = self._operator.services.rules.player_on_telegram(user.id)
        reply_to = f"{chat}/{topic}" if topic else str(chat)
        actor = Actor("telegram", one_line(user.first_name), f"telegram:{user.id}", player, reply_to)
        return Handlers(self._context, actor, user.id)

    async def _refuse(self, message: telegram.Message, user: telegram.User) -> None:
        """With the ids, which is how an owner learns theirs."""
        if not self._is_new_stranger(chat := message.chat_id, user):
            return
        if chat not in self._context.access.chats:
            remedy = f"add this chat's id, {chat}, to TELEGRAM_OPERATOR_CHAT_ID"
        elif message.sender_chat:
            # All who write as a channel, or as the group itself, share one stand-in's id, which must not be listed.
            remedy = "write as yourself, and not anonymously or as a channel"
        else:
            remedy = f"add your id, {user.id}, to TELEGRAM_OPERATOR_USER_ID"
        with contextlib.suppress(TelegramError):
            text = f"This bot obeys only its operators. If it is yours, {remedy}."
            await self._client.send_message(chat, text, message_thread_id=topic_of(message))

    def _is_new_stranger(self, chat: int, user: telegram.User) -> bool:
        """Each is journaled and answered once a day, and only so many, so that strangers cannot fill the disk."""
        today = self._clock.now().date()
        self._strangers = {each for each in self._strangers if each[0] == today}
        if (today, chat, user.id) in self._strangers or len(self._strangers) >= MOST_STRANGERS_A_DAY:
            return False
        self._strangers.add((today, chat, user.id))
        self._operator.bot.journal.note("outsider", surface="telegram", chat=chat, user=user.id)
        return True


async def _answering(handlers: Handlers, work: Awaitable[None]) -> None:
    try:
        await work
    except CrofterError as error:
        handlers.reply(as_chat_commands(str(error)))
    except Exception as error:
        logging.getLogger(__name__).exception("A Telegram command failed")
        handlers.reply(f"Crofter hit a bug ({type(error).__name__}); state/crofter.log has the details.")

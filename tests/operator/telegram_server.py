"""A Telegram Bot API server on loopback, with Telegram's limits and errors as its documentation gives them."""

import asyncio
import contextlib
import itertools
import json
import math
import re
import time
from dataclasses import dataclass, field

from aiohttp import web

from tests.support.http_server import serve
from tests.support.scene import eventually

TOKEN = "7000000001:AAmodel-written-token-for-tests-0123456"
ME = {"id": 7000000001, "is_bot": True, "first_name": "Crofter", "username": "crofter_test_bot"}
QUERY_SECONDS = 600


class Refusal(Exception):
    def __init__(self, code, description, **parameters):
        self.body = {"ok": False, "error_code": code, "description": description}
        self.body |= {"parameters": parameters} if parameters else {}


def units(text):
    return len(text.encode("utf-16-le")) // 2


@dataclass
class Sent:
    id: int
    chat: int
    text: str
    at: float
    entities: list
    buttons: dict
    photo: bytes | None = None
    topic: int | None = None

    @property
    def links(self):
        """What Telegram would let the reader tap: commands, mentions and addresses outside code."""
        raw = bytearray(self.text.encode("utf-16-le"))
        for entity in self.entities:
            raw[2 * entity["offset"] : 2 * (entity["offset"] + entity["length"])] = b" \0" * entity["length"]
        return re.findall(r"\w+://\S+|(?<!\w)[/@]\w+|\w+\.(?:com|org|net|me)\b", raw.decode("utf-16-le"))


@dataclass
class BotApi:
    chats: set
    """Those that exist for the bot: it cannot write first to anyone else."""
    sent: list = field(default_factory=list)
    refusals: list = field(default_factory=list)
    answers: dict = field(default_factory=dict)
    menu: list = field(default_factory=list)
    down: bool = False
    blocked: set = field(default_factory=set)
    migrated: dict = field(default_factory=dict)
    flood_waits: dict = field(default_factory=dict)
    """For a chat, the time before which Telegram takes nothing."""
    topics: set = field(default_factory=set)
    """The open ones. A message with any other thread's id is refused."""
    privacy: bool = True
    admin_in: set = field(default_factory=set)
    polling: asyncio.Future | None = None

    async def __aenter__(self):
        self._updates, self._queries, self._numbers, self._read = [], {}, itertools.count(100), set()
        app = web.Application(client_max_size=10 * 1024 * 1024)
        app.router.add_post("/bot{token}/{method}", self._handle)
        self._runner, self.url = await serve(app, handler_cancellation=True)
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def settings(self, *chats):
        listed = ",".join(map(str, chats))
        return {"TELEGRAM_BOT_TOKEN": TOKEN, "TELEGRAM_API_URL": self.url, "TELEGRAM_OPERATOR_CHAT_ID": listed}

    # What people do

    def write(self, user, text, *, chat=None, age=0, kind="message", **more):
        self.chats.add(chat := chat or user)
        message = {**self._message(next(self._numbers), chat, text), "from": _person(user), **more}
        is_ours = text.startswith("/") or more.get("reply_to_message", {}).get("from") == ME
        if chat > 0 or is_ours or not self.privacy or chat in self.admin_in:
            self._update({kind: {**message, "date": int(time.time() - age)}})

    def tap(self, user, message, label, *, age=0):
        """Returns the id under which the bot's answer will stand in `answers`."""
        query = str(next(self._numbers))
        self._queries[query] = time.time() - age
        tapped = {"id": query, "from": _person(user), "chat_instance": "1", "data": message.buttons[label]}
        under = self._message(message.id, message.chat, message.text) | (
            in_topic(message.topic) if message.topic else {}
        )
        self._update({"callback_query": {**tapped, "message": under}})
        return query

    async def reads(self, chat, text):
        """The first message to `chat` that holds `text` and has not been waited for before."""

        def unread():
            return next((m for m in self.sent if m.chat == chat and text in m.text and m.id not in self._read), None)

        try:
            message = await eventually(unread, what=f"{text!r} in chat {chat}")
        except AssertionError as error:
            raise AssertionError(f"{error}\n{[(each.chat, each.text[:200]) for each in self.sent]}") from None
        self._read.add(message.id)
        return message

    def set_down(self, down):
        self.down = down
        self._wake()

    def _update(self, content):
        self._updates.append({"update_id": next(self._numbers), **content})
        self._wake()

    def _wake(self, refusal=None):
        if self.polling and not self.polling.done():
            self.polling.set_result(refusal)

    def _message(self, number, chat, text):
        where = {"id": chat, "type": "private" if chat > 0 else "group"}
        return {"message_id": number, "date": int(time.time()), "chat": where, "from": ME, "text": text}

    # The API

    async def _handle(self, request):
        form = await request.post()
        try:
            if self.down:
                return web.Response(status=502, text="<html>Bad Gateway</html>")
            if request.match_info["token"] != TOKEN:
                raise Refusal(401, "Unauthorized")
            if not (method := getattr(self, f"_{request.match_info['method']}", None)):
                raise Refusal(404, "Not Found")
            return web.json_response({"ok": True, "result": await method(form)})
        except Refusal as refusal:
            self.refusals.append(refusal.body["description"])
            return web.json_response(refusal.body, status=refusal.body["error_code"])

    async def _getMe(self, _):
        return {**ME, "can_read_all_group_messages": not self.privacy}

    async def _getChatMember(self, form):
        if self._chat(form) not in self.admin_in:
            return {"status": "member", "user": ME}
        rights = "be_edited manage_chat delete_messages manage_video_chats restrict_members promote_members change_info"
        rights += " invite_users post_stories edit_stories delete_stories"
        return {
            "status": "administrator",
            "user": ME,
            "is_anonymous": False,
            **{f"can_{e}": False for e in rights.split()},
        }

    async def _deleteWebhook(self, _):
        return True

    async def _getChat(self, form):
        gifts = ("unlimited_gifts", "limited_gifts", "unique_gifts", "premium_subscription", "gifts_from_channels")
        chat = self._message(0, self._chat(form), "")["chat"]
        return {
            **chat,
            "accent_color_id": 0,
            "max_reaction_count": 1,
            "accepted_gift_types": dict.fromkeys(gifts, False),
        }

    async def _setMyCommands(self, form):
        menu = json.loads(form["commands"])
        if not all(re.fullmatch("[a-z0-9_]{1,32}", e["command"]) and 0 < len(e["description"]) <= 256 for e in menu):
            raise Refusal(400, "Bad Request: BOT_COMMAND_INVALID")
        self.menu = [each["command"] for each in menu]
        return True

    async def _getUpdates(self, form):
        self._wake(Refusal(409, "Conflict: terminated by other getUpdates request"))
        self._updates = [each for each in self._updates if each["update_id"] >= int(form.get("offset", 0))]
        if not self._updates:
            self.polling = asyncio.get_running_loop().create_future()
            with contextlib.suppress(TimeoutError):
                if refusal := await asyncio.wait_for(self.polling, float(form.get("timeout", 0))):
                    raise refusal
        return self._updates[:100]

    async def _sendMessage(self, form):
        if not form.get("text", "").strip():
            raise Refusal(400, "Bad Request: message text is empty")
        if units(form["text"]) > 4096:
            raise Refusal(400, "Bad Request: message is too long")
        return self._deliver(form, form["text"], form.get("entities"))

    async def _sendPhoto(self, form):
        if units(form.get("caption", "")) > 1024:
            raise Refusal(400, "Bad Request: message caption is too long")
        if not (photo := form["photo"].file.read()).startswith(b"\x89PNG"):
            raise Refusal(400, "Bad Request: IMAGE_PROCESS_FAILED")
        return self._deliver(form, form.get("caption", ""), form.get("caption_entities"), photo)

    async def _answerCallbackQuery(self, form):
        if time.time() - self._queries.pop(form["callback_query_id"], 0) > QUERY_SECONDS:
            raise Refusal(400, "Bad Request: query is too old and response timeout expired or query ID is invalid")
        if len(form.get("text", "")) > 200:
            raise Refusal(400, "Bad Request: MESSAGE_TOO_LONG")
        self.answers[form["callback_query_id"]] = form.get("text", "")
        return True

    async def _editMessageReplyMarkup(self, form):
        message = next(each for each in self.sent if each.id == int(form["message_id"]))
        if message.buttons == (buttons := _buttons(form)):
            raise Refusal(400, "Bad Request: message is not modified")
        message.buttons = buttons
        return self._message(message.id, message.chat, message.text)

    def _chat(self, form):
        if (chat := int(form["chat_id"])) in self.migrated:
            description = "Bad Request: group chat was upgraded to a supergroup chat"
            raise Refusal(400, description, migrate_to_chat_id=self.migrated[chat])
        if chat not in self.chats:
            raise Refusal(400, "Bad Request: chat not found")
        return chat

    def _deliver(self, form, text, entities, photo=None):
        chat, now, entities = self._chat(form), time.monotonic(), json.loads(entities or "[]")
        assert "parse_mode" not in form, "This server reads no markup, and the bot is meant to send none"
        if chat in self.blocked:
            raise Refusal(403, "Forbidden: bot was blocked by the user")
        if any(entity["offset"] + entity["length"] > units(text) for entity in entities):
            raise Refusal(400, "Bad Request: entity ends after the end of the text")
        if (topic := int(form.get("message_thread_id", 0)) or None) and topic not in self.topics:
            raise Refusal(400, "Bad Request: message thread not found")
        times = [each.at for each in self.sent if each.chat == chat]
        limits = [*(at + 1 for at in times[-1:]), *(at + 60 for at in times[-20:-19] if chat < 0)]
        if (wait := max([self.flood_waits.get(chat, 0), *limits]) - now) > 0:
            raise Refusal(429, f"Too Many Requests: retry after {math.ceil(wait)}", retry_after=math.ceil(wait))
        self.sent.append(Sent(next(self._numbers), chat, text, now, entities[:100], _buttons(form), photo, topic))
        return self._message(self.sent[-1].id, chat, text)


def in_topic(topic):
    return {"message_thread_id": topic, "is_topic_message": True}


def _buttons(form):
    rows = json.loads(form.get("reply_markup", "{}")).get("inline_keyboard", [])
    buttons = {key["text"]: key["callback_data"] for row in rows for key in row}
    if not all(0 < len(data.encode()) <= 64 for data in buttons.values()):
        raise Refusal(400, "Bad Request: BUTTON_DATA_INVALID")
    return buttons


def _person(user):
    return {"id": user, "is_bot": False, "first_name": f"User{user}"}

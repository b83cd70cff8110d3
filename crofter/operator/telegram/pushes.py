"""What the operator hears without asking: the journal's records that matter, and a daily digest."""

import datetime
import logging
from dataclasses import replace

from crofter.core.audience import EVERYONE, Audience
from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.core.values import Event, Json
from crofter.operator.actor import Actor
from crofter.operator.seals import seal
from crofter.operator.telegram import wording
from crofter.operator.telegram.office import NAME, Office
from crofter.operator.telegram.postbag import Letter
from crofter.operator.verbs.escalations import card
from crofter.operator.wording import one_line

QUIET_SECONDS = 3600
"""How long the same trouble goes untold after it was told."""
DIGEST_CHECK_SECONDS = 60
MAP_TRIES = 60

# News on any other topic, such as a job or a build, may tell what a player whispered.
_FOR_GROUPS_TOO = ("budget", "model", "disk", "files", "chat", "inventory", "idle")
_NOT_HERE = "The bot has news that may be private; it is in its terminal, and in any listed private chat."
_TROUBLES = {
    "stopped": "{problem} It does not try again by itself; /join tries once more.",
    "disconnected": "{problem} It is trying again.",
    "unreachable": "{problem} It joins as soon as the server is up.",
    "transfer_refused": "The server wanted to pass the bot on to {address}, which is not under may_transfer_to.",
}


class Pushes:
    def __init__(self, office: Office) -> None:
        self._office = office
        self._operator = office.operator
        self._told_of_absence = False
        self._lacks_link: dict[str, bool] = {}
        """For each candidate that was pushed, whether its link has still to follow."""

    def follow(self, event: Event) -> None:
        data, office = event.data, self._office
        match event.kind:
            case "escalated":
                self._tell_escalation(data["id"])
            case "candidate":
                office.push(wording.candidate(data), Letter(_NOT_HERE), Audience(data["audience"]))
                self._lacks_link[data["name"]] = not data["url"]
            case "pull_request" if self._lacks_link.pop(data["skill"], False):
                office.push(Letter(f"The pull request for {data['skill']}: {data['url']}", tappable=[data["url"]]))
            case "answered" if data.get("surface") == "telegram":
                office.reply(data["reply_to"], data["text"])
            case "tell_operator" if data.get("topic") != NAME.lower() and self._is_news(data["text"]):
                audience = EVERYONE if data.get("topic") in _FOR_GROUPS_TOO else Audience(data.get("audience"))
                office.push(Letter(data["text"]), Letter(_NOT_HERE), audience)
            case "sign_in" if self._is_news("sign_in", data["code"]):
                self._pass_on_code(data)
            case "joined" | "rejoined" if self._told_of_absence:
                self._told_of_absence = False
                office.push(Letter("The bot is back on the server."))
            case kind if kind in _TROUBLES:
                self._tell_trouble(kind, data)

    def _tell_escalation(self, number: str) -> None:
        bot = self._operator.bot
        escalation = bot.gate.means.escalations.get(number)
        withheld = wording.ours(f"Escalation {escalation.id} is private; /escalations sends it to your own chat.")
        self._office.push(
            wording.escalation(card(bot, escalation)), replace(withheld, urgent=True), escalation.audience
        )

    def _tell_trouble(self, kind: str, data: Json) -> None:
        is_absence = kind in ("disconnected", "unreachable")
        if is_absence and self._told_of_absence:
            return
        # A server that goes down gives first one of these and then the other, which is one piece of news.
        if self._is_news("absence" if is_absence else kind, data.get("reason") if kind == "stopped" else None):
            self._told_of_absence |= is_absence or kind == "stopped"
            self._office.push(Letter(one_line(_TROUBLES[kind].format_map(data)), tappable=["/join"]))

    def _pass_on_code(self, data: Json) -> None:
        """Whoever reads the code can put an account of their own in the bot's place, so a group does not get it."""
        text = f"To sign the bot in, open {data['page']} and enter the code {data['code']}."
        elsewhere = "The bot needs a Microsoft sign-in; the code is in its terminal, and in any listed private chat."
        self._office.push(Letter(text, tappable=[data["page"]], urgent=True), Letter(elsewhere, urgent=True))

    def _is_news(self, *what: object) -> bool:
        """Kept on disk, so that a service which restarts again and again does not flood either."""
        now, mark = Clock().now().timestamp(), seal(self._operator.bot.gate.means.settings.server_key, *what)
        told = {key: at for key, at in self._office.marks.told.items() if 0 <= now - at < QUIET_SECONDS}
        if mark not in told:
            self._office.mark(told={**told, mark: now})
        return mark not in told

    async def send_digests(self) -> None:
        """Of the day before, once, at the set hour or as soon after it as the bot runs."""
        while (hour := self._operator.bot.gate.means.settings.telegram_digest_hour) != "off":
            clock = self._operator.bot.gate.means.clock
            now = clock.now()
            day = now.date() - datetime.timedelta(days=1)
            if now.hour >= hour and self._office.marks.digest < str(day):
                try:
                    await self._send_digest(day)
                except Exception:
                    logging.getLogger(__name__).exception("The digest of %s failed", day)
                self._office.mark(digest=str(day))
            await clock.sleep(DIGEST_CHECK_SECONDS)

    async def _send_digest(self, day: datetime.date) -> None:
        bot, png = self._operator.bot, None
        if not await bot.diary.read(day):
            return
        for _ in range(MAP_TRIES):
            try:
                png = (await self._operator.perform("map", {}, Actor("telegram")))["png"]
                break
            except CrofterError:
                # Just after a start there may be no map yet.
                await Clock().sleep(1)
        summaries = [await bot.diary.summary(day, only_public=each) for each in (False, True)]
        whole, for_groups = (Letter(f"{day:%A} {day}\n{wording.unmarked(each)}") for each in summaries)
        # The map shows private places, and where private errands led.
        self._office.push(replace(whole, png=png), for_groups)

"""Checks of the operator's surfaces. None stops the bot, but one that is set up and does not work is a failure."""

import filecmp
import json
import shutil
import socket
from collections.abc import AsyncIterator
from importlib import metadata

from crofter.core.errors import CrofterError
from crofter.core.home import Home
from crofter.core.settings import Settings
from crofter.core.shipped import shipped
from crofter.doctor.finding import Finding
from crofter.operator.http.client import call_running_bot
from crofter.operator.setup import systemd
from crofter.operator.setup.program import PI_FILES
from crofter.operator.telegram.access import Access


async def check_surfaces(home: Home, settings: Settings) -> AsyncIterator[Finding]:
    yield await check_telegram(settings)
    yield _check_api(home, settings)
    yield _check_pi(home)
    yield _check_mcp()
    yield _check_service(home)


async def check_telegram(settings: Settings) -> Finding:
    """It sends no message and takes none, so a running bot is not disturbed."""
    try:
        if not (access := Access.of(settings)):
            if settings.telegram_operator_chat_id:
                return Finding("telegram", "warning", "A chat is listed, but no token", "set TELEGRAM_BOT_TOKEN")
            return Finding("telegram", "ok", "It is off; TELEGRAM_BOT_TOKEN turns it on")
    except CrofterError as error:
        return Finding.of("telegram", error, "fix that setting")
    from telegram.error import BadRequest, ChatMigrated, Forbidden, TelegramError

    from crofter.operator.telegram.client import connect, explain, explain_unreachable_chat

    try:
        async with connect(access) as client:
            me, deaf_in = await client.get_me(), []
            for chat in access.listed:
                try:
                    await client.get_chat(chat)
                    # Under privacy mode Telegram passes a mention on only to a group's administrators.
                    if chat < 0 and not me.can_read_all_group_messages:
                        member = await client.get_chat_member(chat, me.id)
                        deaf_in += [str(chat)] * (member.status != member.ADMINISTRATOR)
                except ChatMigrated as error:
                    remedy = "put that in its place in TELEGRAM_OPERATOR_CHAT_ID"
                    return Finding("telegram", "warning", f"The group {chat} is now {error.new_chat_id}", remedy)
                except (BadRequest, Forbidden) as error:
                    return Finding.of("telegram", explain_unreachable_chat(chat, error), "")
    except TelegramError as error:
        return Finding.of("telegram", explain(error, access), "")
    except CrofterError as error:
        return Finding.of("telegram", error, "")
    if not access.listed:
        remedy = "send the running bot /start, and put the id that it tells you in TELEGRAM_OPERATOR_CHAT_ID"
        return Finding("telegram", "warning", f"@{me.username} answers, but no chat is listed", remedy)
    if not access.users:
        remedy = "put your user id in TELEGRAM_OPERATOR_USER_ID"
        return Finding("telegram", "warning", "Only groups are listed, so nobody in them is obeyed", remedy)
    if deaf_in:
        detail = f"Privacy mode is on, so mentions in the group {' and '.join(deaf_in)} do not reach the bot"
        remedy = "turn Group Privacy off with /setprivacy at @BotFather and add the bot again, or make it an admin"
        return Finding("telegram", "warning", detail, remedy)
    return Finding("telegram", "ok", f"@{me.username} answers, and knows each listed chat")


def _check_api(home: Home, settings: Settings) -> Finding:
    try:
        call_running_bot(home, "jobs", {})
        port = json.loads(home.control_file.read_bytes())["port"]
    except (CrofterError, OSError):
        try:
            socket.create_server(("127.0.0.1", settings.api_port or 0)).close()
        except OSError:
            return Finding("api", "warning", f"API_PORT {settings.api_port} is taken", "set another")
        return Finding("api", "ok", "The bot is not running, and its port is free")
    if settings.api_port not in (None, port):
        detail = f"The running bot is on port {port}, not API_PORT {settings.api_port}"
        return Finding("api", "warning", detail, "free that port or set another, and start the bot again")
    return Finding("api", "ok", f"The running bot answers on 127.0.0.1:{port}")


def _check_pi(home: Home) -> Finding:
    if not all((home.root / name).is_file() for name in PI_FILES):
        return Finding("pi", "warning", "This home lacks Pi's files", "run `crofter init .` here to add them")
    if not all(
        filecmp.cmp(home.root / name, shipped(name), shallow=False) for name in PI_FILES if name.endswith(".ts")
    ):
        remedy = "delete .pi/extensions/crofter and run `crofter init .` here"
        return Finding("pi", "warning", "The home's Pi extension is not this version's", remedy)
    installed = "run `pi` here to use it" if shutil.which("pi") else "`pi` itself, which is optional, is not on PATH"
    return Finding("pi", "ok", f"The extension is in place; {installed}")


def _check_mcp() -> Finding:
    try:
        version = metadata.version("mcp")
    except metadata.PackageNotFoundError:
        version = "missing"
    if not version.startswith("2."):
        return Finding("mcp", "warning", f"It needs the SDK 2.x, which is {version}", "install Crofter again")
    return Finding("mcp", "ok", f"`crofter mcp` has its SDK, version {version}")


def _check_service(home: Home) -> Finding:
    for system in (False, True):
        if (path := systemd.unit_folder(system=system) / systemd.unit_name(home)).is_file():
            if systemd.start_line(home) in path.read_text(encoding="utf-8", errors="replace").splitlines():
                return Finding("service", "ok", f"{path.name} starts this program in this home")
            remedy = f"run `crofter service{' --system' * system}` again"
            return Finding("service", "warning", f"{path.name} starts another installation", remedy)
    return Finding("service", "ok", "There is no unit; `crofter service` writes one")

"""The part of `crofter init` that sets Telegram up."""

import asyncio
import os
import sys
from pathlib import Path

import click

from crofter.core.errors import CrofterError
from crofter.core.settings import load_settings
from crofter.operator.telegram.access import Access


def ask_about_telegram() -> dict[str, str]:
    """The settings, as far as they could be found. It is the last question, so input that has ended means none."""
    answers: dict[str, str] = {}
    try:
        while token := _ask("Telegram bot token from @BotFather (empty for none; not shown)", hidden=True):
            try:
                given = {"TELEGRAM_BOT_TOKEN": token, "TELEGRAM_API_URL": os.environ.get("TELEGRAM_API_URL", "")}
                access = Access.of(load_settings(Path(os.devnull), given)[0])
                assert access
                answers = given
                if chat := _ask("Your Telegram chat id (empty to find it now)"):
                    chosen = {**given, "TELEGRAM_OPERATOR_CHAT_ID": chat}
                    Access.of(load_settings(Path(os.devnull), chosen)[0])
                    return chosen
                from crofter.operator.telegram.finding_chat import find_chat

                found = asyncio.run(find_chat(access, lambda text: click.echo(f"{text}\nCtrl-C skips this.", err=True)))
                click.echo(f"Found the chat {found['TELEGRAM_OPERATOR_CHAT_ID']}.", err=True)
                return {**given, **found}
            except CrofterError as error:
                click.echo(f"{str(error).replace(token, '[secret]')} Give the token again, or nothing.", err=True)
    except (click.Abort, KeyboardInterrupt):
        click.echo(err=True)
    return answers


def _ask(question: str, *, hidden: bool = False) -> str:
    answer = click.prompt(question, default="", show_default=False, hide_input=hidden and sys.stdin.isatty(), err=True)
    return str(answer).strip()

"""The questions of `crofter init`."""

import asyncio
import os
import sys
from pathlib import Path

import click

from crofter.core.errors import CrofterError, UsageError
from crofter.core.presets import PRESETS
from crofter.core.providers import Provider, preset_settings, providers
from crofter.core.settings import load_settings
from crofter.mind.model.listing import list_models
from crofter.operator.telegram.access import Access

MOST_OFFERED = 15
_QUESTIONS = {
    "MC_HOST": "Server address (empty for the practice world)",
    "MC_AUTH_MODE": "Account: offline or microsoft (empty for offline)",
    "MC_USERNAME": "The bot's name (empty for Crofter)",
    "OPERATOR_USERNAMES": "Your Minecraft name (optional)",
    "OPENAI_BASE_URL": "Model provider: openai, openrouter, ollama, llama.cpp or an address (empty for OpenAI or none)",
    "OPENAI_API_KEY": "API key (empty for none; not shown)",
}


def ask_about_settings(preset: dict[str, str]) -> dict[str, str]:
    answers = {name: value for name, value in preset.items() if name != "MODEL"}
    for name, question in _QUESTIONS.items():
        if name == "MC_AUTH_MODE" and not answers["MC_HOST"]:
            continue
        while name not in answers:
            answer = _ask(question, hidden=name.endswith("KEY"))
            if name == "OPENAI_BASE_URL" and answer.lower() in PRESETS:
                preset = preset_settings(answer)
                answer = preset[name]
            try:
                load_settings(Path(os.devnull), {name: answer})
                answers[name] = answer
            except UsageError as error:
                click.echo(str(error).partition(": ")[2], err=True)
    provider = providers(load_settings(Path(os.devnull), answers)[0])["main"]
    has_endpoint = answers["OPENAI_BASE_URL"] or answers["OPENAI_API_KEY"]
    if has_endpoint or preset:
        answers["MODEL"] = _choose(_offer(provider) if has_endpoint else []) or preset.get("MODEL", "")
    return answers | ask_about_telegram()


def _offer(provider: Provider) -> list[str]:
    """Shows the endpoint's models by number: its usual one, and then the newest."""
    try:
        listed = [each for each in asyncio.run(list_models(provider.url, provider.key)) if each.can_chat]
    except CrofterError as error:
        click.echo(f"The provider gave no list of its models: {error}.", err=True)
        return []
    shown = sorted(listed, key=lambda each: (each.name != provider.model, bool(each.shutdown)))[:MOST_OFFERED]
    click.echo("The provider's models:" if shown else "The provider lists no model for chat.", err=True)
    for number, each in enumerate(shown, 1):
        click.echo(f"{number:4}  {each.name}{f' (shuts down on {each.shutdown})' if each.shutdown else ''}", err=True)
    if more := len(listed) - len(shown):
        click.echo(f"      and {more} more, which you can name", err=True)
    return [each.name for each in shown]


def _choose(offered: list[str]) -> str:
    if not offered:
        return _ask("Model name (empty for the provider's usual one)")
    by_number = {"": offered[0]} | {str(number): name for number, name in enumerate(offered, 1)}
    while (answer := _ask(f"Model, by number or name (empty for {offered[0]})")).isdigit() and answer not in by_number:
        click.echo(f"Choose a number from 1 to {len(offered)}.", err=True)
    return by_number.get(answer, answer)


def _ask(question: str, *, hidden: bool = False) -> str:
    try:
        return _prompt(question, hidden=hidden)
    except click.Abort:
        raise UsageError("No home was made; answer the questions, or add --yes to skip them.") from None


def _prompt(question: str, *, hidden: bool = False) -> str:
    answer = click.prompt(question, default="", show_default=False, hide_input=hidden and sys.stdin.isatty(), err=True)
    return str(answer).strip()


def ask_about_telegram() -> dict[str, str]:
    """The settings, as far as they could be found. It is the last question, so input that has ended means none."""
    answers: dict[str, str] = {}
    try:
        while token := _prompt("Telegram bot token from @BotFather (empty for none; not shown)", hidden=True):
            try:
                given = {"TELEGRAM_BOT_TOKEN": token, "TELEGRAM_API_URL": os.environ.get("TELEGRAM_API_URL", "")}
                access = Access.of(load_settings(Path(os.devnull), given)[0])
                assert access
                answers = given
                if chat := _prompt("Your Telegram chat id (empty to find it now)"):
                    chosen = {**given, "TELEGRAM_OPERATOR_CHAT_ID": chat}
                    Access.of(load_settings(Path(os.devnull), chosen)[0])
                    return chosen
                from crofter.operator.telegram.client import find_chat

                found = asyncio.run(find_chat(access, lambda text: click.echo(f"{text}\nCtrl-C skips this.", err=True)))
                click.echo(f"Found the chat {found['TELEGRAM_OPERATOR_CHAT_ID']}.", err=True)
                return {**given, **found}
            except CrofterError as error:
                click.echo(f"{str(error).replace(token, '[secret]')} Give the token again, or nothing.", err=True)
    except (click.Abort, KeyboardInterrupt):
        click.echo(err=True)
    return answers

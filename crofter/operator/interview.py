"""The questions of `crofter init`."""

import os
import sys
from pathlib import Path

import click

from crofter.core.errors import UsageError
from crofter.core.providers import PRESETS, preset_settings
from crofter.core.settings import load_settings
from crofter.operator.telegram.interview import ask_about_telegram

_QUESTIONS = {
    "MC_HOST": "Server address (empty for the practice world)",
    "MC_AUTH_MODE": "Account: offline or microsoft (empty for offline)",
    "MC_USERNAME": "The bot's name (empty for Crofter)",
    "OPERATOR_USERNAMES": "Your Minecraft name (optional)",
    "OPENAI_BASE_URL": "Model provider: openai, openrouter, ollama, llama.cpp or an address (empty for OpenAI or none)",
    "OPENAI_API_KEY": "API key (empty for none; not shown)",
    "MODEL": "Model name (empty for the provider's usual one)",
}


def ask_about_settings(preset: dict[str, str]) -> dict[str, str]:
    answers = {name: value for name, value in preset.items() if name != "MODEL"}
    for name, question in _QUESTIONS.items():
        while name not in answers:
            hidden = name.endswith("KEY") and sys.stdin.isatty()
            try:
                answer = click.prompt(question, default="", show_default=False, hide_input=hidden, err=True).strip()
                if name == "OPENAI_BASE_URL" and answer.lower() in PRESETS:
                    preset = preset_settings(answer)
                    answer = preset[name]
                load_settings(Path(os.devnull), {name: answer})
                answers[name] = answer or preset.get(name, "")
            except UsageError as error:
                click.echo(str(error).partition(": ")[2], err=True)
            except click.Abort:
                raise UsageError("No home was made; answer the questions, or add --yes to skip them.") from None
    return answers | ask_about_telegram()

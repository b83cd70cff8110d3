"""How to start this very installation of Crofter, for programs that have no virtual environment on their PATH."""

import sys

from pydantic import BaseModel

from crofter.core.home import Home
from crofter.store import json_file

PI_FILES = (
    "AGENTS.md",
    ".pi/settings.json",
    *(f".pi/extensions/crofter/{name}.ts" for name in ("index", "bot", "tools", "commands", "guard")),
)


class _Program(BaseModel):
    command: list[str]


def command() -> list[str]:
    # Without -P, a folder of the home's could pass for a package.
    return [sys.executable, "-P", "-m", "crofter"]


def record_program(home: Home) -> None:
    """Pi reads it, to work from the home's files while the bot is not running."""
    json_file.write(home.state / "program.json", _Program(command=command()))

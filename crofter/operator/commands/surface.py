"""What every command stands on: the group that holds it, and the place where it was typed."""

import json
import os
import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import click
from rich.console import Console, RenderableType

from crofter.core.coordinates import looks_like_point, parse_point
from crofter.core.errors import UsageError
from crofter.core.pairs import parse_pairs
from crofter.core.values import MISCALLS
from crofter.operator.views.jobs import outcome


@dataclass
class Surface:
    """What a command needs from wherever it was typed."""

    perform: Callable[[str, dict[str, Any]], Any]
    console: Console
    as_json: bool = False
    name: str = "cli"
    """For the journal."""

    def show(self, data: Any, view: Callable[[Any], RenderableType], *, exit_status: int = 0) -> None:
        if self.as_json:
            click.echo(json.dumps(data))
        else:
            self.console.print(view(data))
        if exit_status:
            raise click.exceptions.Exit(exit_status)

    def run(self, verb: str, view: Callable[[Any], RenderableType], **params: Any) -> None:
        self.show(self.perform(verb, params), view)

    def act(self, verb: str, view: Callable[[Any], RenderableType] = outcome, **params: Any) -> None:
        """For a verb that ends in an outcome, which decides the exit status."""
        data = self.perform(verb, params)
        done = data.get("status", "verified") in ("verified", "running", "queued")
        self.show(data, view, exit_status=0 if done else 2 if data["reason"] in MISCALLS else 1)


commands = click.Group()
on_surface = click.make_pass_decorator(Surface)
# A negative coordinate looks like an option.
TAKES_COORDINATES = {"ignore_unknown_options": True}


def read_arguments(words: tuple[str, ...]) -> dict[str, str]:
    """`key=value` words, and coordinates in any form."""
    # A shell turns a lone ~ into the user's folder, even after `x=`.
    typed = [re.sub(rf"^([xyz]=)?{re.escape(os.path.expanduser('~'))}$", r"\1~", word) for word in words]  # noqa: PTH111
    named = [word for word in typed if re.match(r"(?![xyz]=)\w+=", word)]
    rest = [word for word in typed if word not in named]
    point = " ".join(rest)
    # One axis a word is left to the action, whose own arguments they may be.
    if looks_like_point(point) and not all(re.fullmatch(r"[xyz]=[^=]+", word) for word in rest):
        return {**parse_pairs(named), **parse_point(point)}
    return parse_pairs(typed)


def split_words(line: str) -> list[str]:
    """Only double quotes group words, so that an apostrophe in a sentence is just that."""
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.quotes, lexer.commenters = True, '"', ""
    try:
        return list(lexer) or ["--help"]
    except ValueError:
        raise UsageError('A quote is not closed; add the other ".') from None

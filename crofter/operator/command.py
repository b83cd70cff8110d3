"""How a verb becomes a command, which is the same on the command line, after `/` in the terminal, and in a chat."""

import inspect
import json
import os
import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from typing import Any, TypeVar

import click
from rich.console import Console, RenderableType

from crofter.core.coordinates import looks_like_point, parse_point
from crofter.core.errors import UsageError
from crofter.core.pairs import parse_pairs
from crofter.core.values import MISCALLS, Json
from crofter.operator.verb import VERBS, F, VerbFunction
from crofter.operator.views import show_outcome

View = Callable[[Any], RenderableType]
"""How a verb's result is printed without `--json`."""
Callback = TypeVar("Callback", bound=Callable[..., None])


class Topic(StrEnum):
    """The headings of `crofter --help`."""

    SET_UP = "Set up and run"
    WATCH = "Watch"
    STEER = "Steer"
    BUILD = "Build"
    DECIDE = "Decide"
    MORE = "More"


class Command(click.Command):
    def __init__(
        self,
        *args: Any,
        listed: tuple[Topic, float] = (Topic.MORE, 0),
        verbs: Sequence[VerbFunction] = (),
        remote: bool = True,
        public: bool = False,
        coordinates: bool = False,
        forms: Sequence[str] = (),
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self.topic, self.position = listed
        """Under which heading `--help` lists it, and where among the others."""
        self.verbs = [VERBS[each.__name__] for each in verbs]
        """All that it may use. They decide whether it needs a yes, and whether it needs the running bot."""
        self.remote = remote
        """Whether it may be typed in Telegram, Pi or the page. Not if it prints the token or names a local file.

        A group decides for all its subcommands.
        """
        self.public = public
        """Whether its answer holds nothing private, so that a Telegram group may read it."""
        self.forms = forms
        """How the reference shows it, where one usage line would not do."""
        # A negative coordinate looks like an option.
        self.ignore_unknown_options = coordinates


class Group(Command, click.Group):
    """A command that has subcommands, and also runs by itself."""


class TopicalGroup(click.Group):
    command_class = Command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        widest = max(map(len, self.commands))
        for topic, named in by_topic(self).items():
            with formatter.section(topic):
                formatter.write_dl([(name.ljust(widest), each.get_short_help_str(200)) for name, each in named.items()])


def by_topic(group: click.Group) -> dict[Topic, dict[str, Command]]:
    shown = [(name, each) for name, each in group.commands.items() if isinstance(each, Command) and not each.hidden]
    shown.sort(key=lambda pair: (pair[1].position, pair[0]))
    topics = {topic: {name: each for name, each in shown if each.topic is topic} for topic in Topic}
    return {topic: named for topic, named in topics.items() if named}


commands = click.Group()
COMMANDS: dict[str, Command] = {}
"""By their words, such as `skills approve`. Both are filled by importing `crofter.operator.verbs`."""


@dataclass
class Session:
    """What a command needs from wherever it was typed."""

    perform: Callable[[str, Json], Any]
    console: Console
    as_json: bool = False
    surface: str = "cli"
    """For the journal."""

    def call(self, verb: VerbFunction, /, **params: Any) -> Any:
        running = click.get_current_context().command
        # An agent's shell is guarded by what each command declares.
        assert isinstance(running, Command) and VERBS[verb.__name__] in running.verbs, f"{verb} is not declared"
        return self.perform(verb.__name__, params)

    def show(self, data: Any, view: View, *, exit_status: int = 0) -> None:
        if self.as_json:
            click.echo(json.dumps(data))
        else:
            self.console.print(view(data))
        if exit_status:
            raise click.exceptions.Exit(exit_status)


pass_session = click.make_pass_decorator(Session)


def command(
    words: str,
    view: View,
    *params: click.Parameter,
    fixed: Mapping[str, object] = {},
    exit_status: Callable[[Any], int] | None = None,
    **settings: Any,
) -> Callable[[F], F]:
    """Gives the verb below a command, which passes it `params` by their names, and `fixed`, and prints with `view`.

    Its help is the first paragraph of the verb's docstring, unless `help` is given. Add `group=True` if it has
    subcommands; `Command` explains the other settings. A command that prints an outcome exits by that outcome.
    """
    status_of = exit_status or (outcome_status if view is show_outcome else lambda _: 0)

    def register(verb: F) -> F:
        def run(session: Session, **given: object) -> None:
            if not click.get_current_context().invoked_subcommand:
                result = session.call(verb, **given, **fixed)
                session.show(result, view, exit_status=status_of(result))

        run.__doc__ = (inspect.getdoc(verb) or "").partition("\n\n")[0]
        custom_command(words, *params, **{"verbs": [verb], "remote": True, **settings})(run)
        return verb

    return register


def custom_command(
    words: str, *params: click.Parameter, remote: bool, group: bool = False, **settings: Any
) -> Callable[[Callback], Callback]:
    """For a command that chooses among its `verbs`, or works on this machine. The function gets the `Session` first."""

    def register(callback: Callback) -> Callback:
        parent, _, name = words.rpartition(" ")
        holder = COMMANDS[parent] if parent else commands
        assert isinstance(holder, click.Group)
        if isinstance(holder, Group) and holder.remote and not remote:
            raise TypeError(f"`{words}` cannot be kept from remote surfaces, which may type all of `{parent}`")
        make = partial(Group, invoke_without_command=True) if group else Command
        COMMANDS[words] = make(
            name,
            callback=pass_session(callback),
            params=[*params],
            remote=remote,
            **{"help": callback.__doc__, **settings},
        )
        holder.add_command(COMMANDS[words])
        return callback

    return register


def outcome_status(outcome: Json) -> int:
    if outcome.get("status", "verified") in ("verified", "running", "queued"):
        return 0
    return 2 if outcome["reason"] in MISCALLS else 1


NAME, ID = click.Argument(["name"]), click.Argument(["id"])


def sentence(name: str, *, required: bool = True, metavar: str | None = None) -> click.Argument:
    """The rest of the line as one text. Where that is optional and left out, it is None."""
    return click.Argument(
        [name],
        nargs=-1,
        required=required,
        metavar=metavar,
        callback=lambda _context, _param, words: " ".join(words) or ("" if required else None),
    )


def pairs(metavar: str = "[KEY=VALUE]...", *, required: bool = False) -> click.Argument:
    """The rest of the line as `args`, the arguments of an action or a skill."""
    return click.Argument(
        ["args"],
        nargs=-1,
        required=required,
        metavar=metavar,
        callback=lambda _context, _param, words: read_arguments(words),
    )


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

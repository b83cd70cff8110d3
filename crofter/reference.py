"""`python -m crofter.reference` writes the manual's reference pages from the code's declarations and docstrings."""

import ast
import inspect
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from itertools import pairwise
from pathlib import Path
from typing import get_args

import click
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from crofter.cli import crofter
from crofter.core.effects import WorldEffect
from crofter.core.rules import Rules
from crofter.core.settings import Settings
from crofter.operator.command import Command, by_topic
from crofter.operator.http.api import ROUTES, SURFACES
from crofter.operator.procedures.actions_page import actions_page
from crofter.operator.verb import Verb
from crofter.operator.verbs import COMMANDS, VERBS

FOLDER = Path(__file__).parent.parent / "docs/reference"
_NOTICE = "<!-- Written from the code by `python -m crofter.reference`. Edit the code, not this page. -->\n"

_COMMANDS = """\
# Commands

In a checkout, write `python3 agent.py` for `crofter`. With no command, `crofter` runs the bot. `--help` explains any
command. The home is `--home DIR`, else `CROFTER_HOME`, else the current folder. A command that does not need the
running bot works from the home's files when the bot is down.

In the [terminal](../reaching.md#the-terminal), write `/` for `crofter`. These work only on the command line:
{local}.

{topics}

## JSON and exit statuses

Every command that exits takes `--json`, and then prints one JSON value, which is `{{"error": …}}` when it could not
run. The exit status is 0 for done, 1 for not done, and 2 for bad usage or settings. The commands are thin clients of
the [HTTP API](api.md). An [outcome](outcomes.md) looks like this:

```json
{{"status": "verified", "reason": "arrived", "detail": "walked to 12 64 0",
 "evidence": {{"position": [12.5, 64, 0.5]}}, "effects": [], "job": "9c5ccade"}}
```

## Effects

An outcome's `effects` lists what the server confirmed of a call and of the calls inside it, also when it failed or was
stopped. Each has a `kind`, the `name` of an item or block, and a `count`. Those that are alike are added up, and `from`
and `to` are the corners of the box in which they happened.

{effects}
"""

_SETTINGS = """\
# Settings

Settings come from the environment, then from the home's `.env`; an empty value means unset. Lists and regions are in
`rules.yaml`. Both are read at the start; see [editing its files](../running.md#edit-its-files).

## .env

{settings}

## rules.yaml

The [starting file](../../rules.yaml) has an example of each key. `version` is that of the file's format, which is 1.

{rules}

## The rest of the environment

{environment}
"""
_ENVIRONMENT = {
    "`CROFTER_HOME`": "The home, where no `--home` is given.",
    "`CROFTER_CACHE`": "Where Node packages go. By default that is the user's cache folder.",
    "`CROFTER_CHROMIUM`": "The renderer's browser. By default it is found on `PATH`.",
    "`LANGSMITH_…`, `LANGCHAIN_…`, `OTEL_…`": """It ignores the shell's. To trace the bot, put them in the home's
        `.env`; each turn is then uploaded, and the start says so.""",
    "`HTTPS_PROXY`, `HTTP_PROXY`, `ALL_PROXY`, in either case": """The model, Telegram and the forge are reached through
        that HTTP proxy, and a failure names it. Where only a SOCKS proxy is set, they are not reached, and the error
        says so. The game and its sign-in use no proxy.""",
    "`NO_PROXY`": """Hosts that are reached directly: domains, addresses, networks such as `192.168.0.0/16`, or `*`.
        This machine always is.""",
    "`SSL_CERT_FILE`, `SSL_CERT_DIR`, `NODE_EXTRA_CA_CERTS`": """It trusts those certificates. A path that holds none is
        ignored, with a warning.""",
    "Other `OPENAI_…` names, `NODE_OPTIONS`, `DEBUG`, `GIT_DIR` and its like": """It ignores them, and passes none to
        the programs that it starts.""",
    "`LANG`, `LC_ALL`": """Its files are UTF-8 in any locale. A letter that the locale lacks is printed as a look-alike
        or `?`.""",
}

_API = """\
# The HTTP API

The commands, the page, Pi and MCP are thin clients of one API on `127.0.0.1`. While the bot runs, `state/control.json`
holds its `port` and `token`. Only the owner can read that file. The token is new at each start, and so is the port
unless `API_PORT` fixes it.

```sh
PORT=$(jq .port state/control.json) TOKEN=$(jq -r .token state/control.json)
curl --noproxy 127.0.0.1 -H "Authorization: Bearer $TOKEN" \\
  -d '{{"action": "goto", "args": {{"x": 10, "z": -5}}}}' "http://127.0.0.1:$PORT/v1/do"
```

{routes}

The header `Crofter-Surface` names the client in the journal. It is one of {surfaces}; the first is the default.

From another machine, tunnel or proxy the API [as for the page](../reaching.md#the-page). It speaks no TLS itself, and
whoever has the token is the operator.

## Errors

An error is `{{"error": "a sentence with the cause and the remedy"}}`. A job that fails or is refused is no error: it is
a 200 with that `status`.

| Status | Means |
|---|---|
| 400 | An unknown verb, or bad parameters |
| 401 | No token, or a wrong one |
| 403 | A `Host` that is neither loopback nor in `API_HOSTS`, or an `Origin` other than that host |
| 409 | It could not be done |
| 413, 429 | Too large a body, or too many requests; see [limits](../limits.md#the-api-and-telegram) |
| 500 | A bug; see `state/crofter.log` |

## Verbs

Parameters in brackets are optional. A verb marked † needs the running bot; the commands do the others from the home's
files when it is down. An [agent](../reaching.md#pi-and-mcp) needs a person's yes for a verb marked ‡, and has only the
tools named here, and one for each [action](actions.md): `mc_goto`, `mc_dig` and so on, with `mc_chat` for `say`.

{verbs}
"""


def pages() -> dict[str, str]:
    made = {"actions": actions_page(), "commands": _commands_page(), "settings": _settings_page(), "api": _api_page()}
    return {f"{name}.md": _NOTICE + text for name, text in made.items()}


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        text = " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in cells)
        # A docstring names a page of the manual by its path.
        return "| " + re.sub(r"\bdocs/([\w-]+\.md)(#[\w-]+)?", r"[\1](../\1\2)", text) + " |"

    return "\n".join([line(headings), "|---" * len(headings) + "|", *map(line, rows)])


def _quoted(words: Iterable[object]) -> str:
    return ", ".join(f"`{word}`" for word in words)


def _definition(cls: type) -> ast.ClassDef:
    (definition,) = ast.parse(inspect.getsource(cls)).body
    assert isinstance(definition, ast.ClassDef)
    return definition


def _field_docs(cls: type) -> dict[str, str]:
    """The docstring beneath each field. Pydantic can collect them too, but would read the source at every start."""
    return {
        ast.unparse(field.target): str(ast.literal_eval(doc.value))
        for field, doc in pairwise(_definition(cls).body)
        if isinstance(field, ast.AnnAssign) and isinstance(doc, ast.Expr)
    }


def _commands_page() -> str:
    topics = (
        f"## {topic}\n\n" + _table(("Command", "Does", "Needs the running bot"), _command_rows(named.values()))
        for topic, named in by_topic(crofter).items()
    )
    local = [name for named in by_topic(crofter).values() for name in named if name not in COMMANDS]
    effects = _table(("Kind", "Means", "Also has"), map(_effect_row, WorldEffect.__subclasses__()))
    return _COMMANDS.format(local=", ".join(local), topics="\n\n".join(topics), effects=effects)


def _command_rows(commands: Iterable[click.Command], parent: str = "") -> Iterator[Sequence[str]]:
    for command in commands:
        assert isinstance(command, Command)
        words = f"{parent}{command.name}"
        options = [each for each in command.params if isinstance(each, click.Option) and each.expose_value]
        arguments = [each for each in command.params if isinstance(each, click.Argument)]
        usage = " ".join([words, *map(_argument, arguments), *(f"[{_option(each)}]" for each in options)])
        about = [(command.help or "").strip(), *(f"`{_option(each)}`: {each.help}" for each in options)]
        is_live = command.verbs and all(each.live for each in command.verbs)
        yield _quoted(command.forms or [usage]), "<br>".join(about), "yes" if is_live else ""
        if isinstance(command, click.Group):
            yield from _command_rows((each for _, each in sorted(command.commands.items())), f"{words} ")


def _argument(argument: click.Argument) -> str:
    (text,) = argument.get_usage_pieces(click.Context(crofter))
    return re.sub(r"[{}]", "", text).replace("[KEY=VALUE]...", "[key=value…]").replace("...", "…")


def _option(option: click.Option) -> str:
    if option.is_flag:
        return option.opts[0]
    if isinstance(option.type, click.Choice):
        return f"{option.opts[0]} {'|'.join(option.type.choices)}"
    is_number = isinstance(option.type, click.types.IntParamType)
    return f"{option.opts[0]} {'N' if is_number else option.metavar or str(option.name).upper()}"


def _effect_row(effect: type[WorldEffect]) -> Sequence[str]:
    docs, more = _field_docs(effect), []
    for field in fields(effect)[len(fields(WorldEffect)) :]:
        values = f" is one of {_quoted(get_args(field.type))}." if get_args(field.type) else ":"
        more.append(f"`{field.name}`{values} {docs.get(field.name, '')}")
    return f"`{effect.kind}`", ast.get_docstring(_definition(effect)) or "", "<br>".join(more)


def _settings_page() -> str:
    return _SETTINGS.format(
        settings=_table(("Name", "Default", "Range", "Meaning"), _field_rows(Settings)),
        rules=_table(("Key", "Default", "Range", "Meaning"), _field_rows(Rules)),
        environment=_table(("Variables", "What Crofter does with them"), _ENVIRONMENT.items()),
    )


def _field_rows(model: type[BaseModel]) -> Iterator[Sequence[str]]:
    docs = _field_docs(model)
    for name, field in model.model_fields.items():
        if not field.exclude and name != "version":
            yield f"`{field.alias or name}`", _default(field), _range(field), docs.get(name, "")


def _default(field: FieldInfo) -> str:
    match field.default:
        case bool():
            return f"`{str(field.default).lower()}`"
        case int() | float() | str():
            return f"`{field.default}`"
        case tuple():
            return _quoted(field.default)
    return ""


def _range(field: FieldInfo) -> str:
    bounds = (("gt", "above"), ("ge", "from"), ("le", "to"))
    return " ".join(
        f"{word} {getattr(each, key)}" for key, word in bounds for each in field.metadata if hasattr(each, key)
    )


def _api_page() -> str:
    routes = [(f"`{each.method} {each.path.replace('{verb}', 'VERB')}`", each.handler.__doc__ or "") for each in ROUTES]
    topics: dict[str, list[Verb]] = {}
    for verb in VERBS.values():
        topics.setdefault(verb.function.__module__.rpartition(".")[2], []).append(verb)
    verbs = (
        f"### {topic.capitalize()}\n\n" + _table(("Verb", "Parameters", "Tool", "Does"), map(_verb_row, listed))
        for topic, listed in sorted(topics.items())
    )
    return _API.format(routes=_table(("Route", "Gives"), routes), surfaces=_quoted(SURFACES), verbs="\n\n".join(verbs))


def _verb_row(verb: Verb) -> Sequence[str]:
    parameters = (f"`{each.name}`" if each.default is each.empty else f"[`{each.name}`]" for each in verb.parameters)
    name = f"`{verb.name}`{' †' * verb.live}{' ‡' * verb.confirm}"
    return name, ", ".join(parameters), f"`{verb.tool.name}`" if verb.tool else "", verb.description


if __name__ == "__main__":
    for name, text in pages().items():
        (FOLDER / name).write_text(text, encoding="utf-8", newline="\n")

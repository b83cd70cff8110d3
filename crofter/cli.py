"""The `crofter` command. Heavy parts are imported by the commands that need them, so that the rest start quickly."""

import contextlib
import gc
import json
import os
import re
import shlex
import shutil
import sys
import traceback
from pathlib import Path
from typing import Any, NoReturn

import click
from rich.console import Console

from crofter.core.environment import clean_environment
from crofter.core.errors import CrofterError, UsageError
from crofter.core.home import Home
from crofter.operator.command import Session, Topic, TopicalGroup, pass_session
from crofter.operator.http.client import NotRunning, call_running_bot, parse_params
from crofter.operator.terminal.progress import with_progress
from crofter.operator.verbs import VERBS, commands
from crofter.operator.verbs.live import glance
from crofter.operator.views import UncroppedConsole, plain, printable

_NETWORK = re.compile(r"(?i:(https?|all|no)_proxy)|SSL_CERT_(FILE|DIR)")

_SECOND_ACCOUNT = (
    "A server in online mode, as most are, lets the bot in only with a second paid Minecraft account "
    "(MC_AUTH_MODE=microsoft). Offline-mode servers and the practice world need none."
)


def _remember_home(_context: click.Context, _: click.Parameter, value: str | None) -> None:
    if value:
        os.environ["CROFTER_HOME"] = value


def _perform(verb: str, params: dict[str, Any], surface: str) -> Any:
    """Asks the running bot; when there is none, works from the home's files."""
    home = Home.find()
    try:
        return call_running_bot(home, verb, params, surface)
    except NotRunning:
        import asyncio

        from crofter.assembly import assemble
        from crofter.body.profiles import current_settings
        from crofter.core.settings import load_settings
        from crofter.learning.versions.git_guard import locked
        from crofter.operator.service import Operator
        from crofter.operator.verb import Actor

        # With no bot to queue them, each decision must begin from what the one before it left.
        is_decision = verb in VERBS and VERBS[verb].confirm and not VERBS[verb].live
        with locked(home, "decision") if is_decision else contextlib.nullcontext():
            bot = assemble(home, current_settings(home, load_settings(home.env_file)[0]))
            return asyncio.run(Operator(bot, running=False).perform(verb, params, Actor(surface)))


@click.group(
    commands={**commands.commands},
    cls=TopicalGroup,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog="New here? `crofter init DIR`, then `crofter` in that folder. `crofter COMMAND --help` says more.",
)
@click.option("--version", is_flag=True, help="Show the version and exit.")
@click.pass_context
def crofter(context: click.Context, version: bool) -> None:
    """An always-on Minecraft bot. With no command, it runs the bot.

    Every command that exits takes a trailing --json, and then prints one JSON value.
    """
    if version:
        from importlib import metadata

        context.obj.show({"version": metadata.version("crofter")}, "crofter {version}".format_map)
        context.exit()
    if context.invoked_subcommand != "doctor" and not shutil.which("git"):
        raise CrofterError("Crofter keeps its skills in git, which is not installed; install it and put it on PATH.")
    if not context.invoked_subcommand:
        context.invoke(run)


@crofter.command(listed=(Topic.SET_UP, 2))
@click.option("--headless", is_flag=True, help="Print plain lines and take no input.")
@click.option("--speed", metavar="K", help="Run K times as fast; only with a practice world.")
def run(headless: bool, speed: str | None) -> None:
    """Run the bot: on MC_HOST, or on its own practice world when that is unset.

    With no terminal, it prints plain lines.
    """
    import asyncio

    from crofter.body.connection import Connection
    from crofter.body.profiles import current_settings
    from crofter.core.clock import Clock
    from crofter.core.settings import load_settings
    from crofter.core.signals import exit_soon

    home = Home.find()
    settings, warnings = load_settings(home.env_file, {**os.environ, **({"PRACTICE_SPEED": speed} if speed else {})})
    os.environ.update(settings.tracing)
    interactive = sys.stdin.isatty() and sys.stdout.isatty()

    async def start() -> None:
        # Node loads Mineflayer on one core while Python imports the rest of the bot on another.
        bridge = await Connection.open(Clock(current_settings(home, settings).practice_speed))
        try:
            from crofter import app

            await app.run(home, settings, warnings, headless=headless or not interactive, bridge=bridge)
        finally:
            await bridge.close()
        exit_soon()

    asyncio.run(start())


@crofter.command(verbs=[glance], listed=(Topic.WATCH, 2))
@pass_session
def attach(session: Session) -> None:
    """Open the live terminal on a bot that is already running.

    Leaving it does not stop the bot. With no terminal, it follows the plain log.
    """
    import asyncio
    from functools import partial

    from crofter.operator.terminal.prompt import Terminal

    home = Home.find()
    perform = partial(call_running_bot, home, surface="terminal")
    perform("status", {})
    terminal = Terminal(home, perform, session.console, attached=True)
    asyncio.run(terminal.run() if sys.stdin.isatty() and sys.stdout.isatty() else terminal.watch())


@crofter.command(
    listed=(Topic.SET_UP, 5), forms=["world [--from DIR] [--spawn X,Y,Z] [--seed N] [--port N] [--speed K] …"]
)
@click.option("--from", "source", metavar="DIR", type=click.Path(path_type=Path), help="Load a copy of a real world.")
@click.option("--save", "save_dir", metavar="DIR", type=click.Path(path_type=Path), help="Keep the world here.")
@click.option("--spawn", metavar="X,Y,Z", help="Where players appear.")
@click.option("--seed", type=int, help="The seed of generated terrain.")
@click.option("--flat", is_flag=True, help="Flat grass instead of generated terrain.")
@click.option("--port", type=int, default=25565, show_default=True, help="0 picks a free one.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--speed", type=float, default=1.0, metavar="K", help="Run K times as fast.")
@click.option(
    "--difficulty",
    type=click.Choice(["peaceful", "easy", "normal", "hard"]),
    default="normal",
    help="By default, normal.",
)
@click.option(
    "--manner",
    "switches",
    metavar="NAME[=VALUE]",
    multiple=True,
    help="A behaviour of public servers, such as login, spawn-protection or delay=300. May be repeated.",
)
def world(spawn: str | None, switches: tuple[str, ...], **options: Any) -> None:
    """Run a practice world alone. Without --save, it is thrown away at the end."""
    import asyncio

    from crofter.practice.hosting import serve_alone
    from crofter.practice.manner_switches import parse_manners
    from crofter.practice.options import WorldOptions

    chosen = WorldOptions(spawn=_point(spawn) if spawn else None, manners=parse_manners(switches), **options)
    asyncio.run(serve_alone(chosen, click.echo))


def _point(text: str) -> tuple[float, float, float]:
    try:
        x, y, z = map(float, text.replace(",", " ").split())
    except ValueError:
        raise UsageError(f"--spawn takes three numbers, such as 96,67,96, not {text!r}.") from None
    return x, y, z


@crofter.command(listed=(Topic.SET_UP, 1))
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--yes", is_flag=True, help="Ask nothing, and leave every setting at its default.")
@click.option("--provider", metavar="NAME", help="Preset the model: openai, openrouter, ollama or llama.cpp.")
@pass_session
def init(session: Session, folder: Path, yes: bool, provider: str | None) -> None:
    """Make a home: a git repository with settings, rules and skills.

    It makes the first commit, offers the models that your provider lists, and overwrites nothing.
    """
    from crofter.core.providers import preset_settings
    from crofter.operator.setup.init import init_home
    from crofter.operator.setup.questions import ask_about_settings

    root, preset = folder.expanduser().resolve(), preset_settings(provider) if provider else {}
    if preset and (root / ".env").exists():
        raise UsageError(f"{root} has a .env, and init overwrites nothing; set OPENAI_BASE_URL and MODEL there.")
    click.echo(_SECOND_ACCOUNT, err=True)
    made = init_home(root, preset if yes or (root / ".env").exists() else ask_about_settings(preset))
    message = f"{root} is a home. Its settings are in .env; to start the bot, run `crofter` there."
    session.show({"home": str(root), "made": made}, lambda _: plain(message))


@crofter.command("import", listed=(Topic.SET_UP, 6))
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@pass_session
def import_bot(session: Session, folder: Path) -> None:
    """Bring settings and memory from a pepa-pi-bot or Mindcraft folder, which stays untouched."""
    import asyncio

    from crofter import app
    from crofter.operator.setup.importing.apply import show_imported

    session.show(asyncio.run(app.import_bot(Home.find(), folder.expanduser().resolve())), show_imported)


@crofter.command(listed=(Topic.SET_UP, 3))
@click.option("--live", is_flag=True, help="Also try the bot out on your server, and write a report.")
@pass_session
def doctor(session: Session, live: bool) -> None:
    """Check the set-up, and name the remedy for whatever is wrong.

    With --json it gives `ok`, the `checks` (each with `name`, `status`, `detail`, `remedy` and `calls`), and the path
    of any `report`.
    """
    import asyncio

    from crofter.doctor.checkup import Checkup
    from crofter.doctor.finding import show_checkup, show_finding

    def tell(finding: dict[str, Any]) -> None:
        if not session.as_json:
            session.console.print(show_finding(finding), soft_wrap=True)

    result = asyncio.run(Checkup().run(tell, live=live))
    session.show(result, show_checkup, exit_status=0 if result["ok"] else 1)


@crofter.command(listed=(Topic.SET_UP, 7))
@click.option("--model", metavar="NAME", help="Another model at the same address, instead of MODEL.")
@click.option("--kind", metavar="KIND", help="Only summons, chores, small talk, silence, destructive or injection.")
@click.option("--limit", metavar="N", type=click.IntRange(min=1), help="Only N situations.")
@pass_session
def evaluate(session: Session, model: str | None, kind: str | None, limit: int | None) -> None:
    """Score the model on stock chat situations, at one call each. Nothing happens in the game."""
    import asyncio

    from crofter.core.presets import known_prices
    from crofter.core.settings import load_settings
    from crofter.doctor import evaluating

    home, progress = Home.find(), Console(stderr=True, highlight=False) if session.as_json else session.console
    named = {"MODEL": model} if model else {}
    # The prices in `.env` are another model's.
    if model and (prices := known_prices(model)):
        named["MODEL_PRICES"] = "{}/{}".format(*prices)
    settings, _ = load_settings(home.env_file, {**os.environ, **named})
    work = evaluating.evaluate(
        home, settings, kind, limit, lambda each: progress.print(evaluating.show_result(each), soft_wrap=True)
    )
    session.show(asyncio.run(work), evaluating.show_score)


@crofter.command(listed=(Topic.SET_UP, 8))
@click.option("--client-confirms", is_flag=True, help="Ask nothing: the client asks you before each call.")
@pass_session
def mcp(session: Session, client_confirms: bool) -> None:
    """Serve the bot's tools to an MCP client, on standard input and output.

    Most tools need the running bot.
    """
    import asyncio

    from crofter.core.prompts import Prompts
    from crofter.core.signals import exit_soon
    from crofter.operator.agents.mcp_server import McpServer

    async def serve() -> None:
        server = McpServer(session.perform, client_confirms=client_confirms)
        await server.serve(Prompts(Home.find()).text("mcp.md"))
        exit_soon()

    session.surface = "mcp"
    asyncio.run(serve())


@crofter.command(hidden=True)
@click.argument("verb")
@click.argument("params", default="{}")
@click.option("--surface", "name", type=click.Choice(["cli", "pi"]), default="cli")
@pass_session
def call(session: Session, verb: str, params: str, name: str) -> None:
    """Use a verb of the HTTP API, from the home's files when the bot is not running."""
    session.surface = name
    click.echo(json.dumps(session.perform(verb, parse_params(params.encode(errors="surrogateescape")))))


@crofter.command(listed=(Topic.SET_UP, 4))
@click.option("--system", is_flag=True, help="For the whole machine, run as the home's owner. Else it is your own.")
@click.option("--output", metavar="DIR", type=click.Path(path_type=Path), help="Write it in this folder instead.")
@click.option("--print", "only_print", is_flag=True, help="Print it, and write nothing.")
@pass_session
def service(session: Session, system: bool, output: Path | None, only_print: bool) -> None:
    """Write a systemd unit that keeps this home's bot running."""
    from crofter.core.settings import NAMES, load_settings
    from crofter.operator.setup import systemd

    home = Home.find()
    load_settings(home.env_file, {})
    name, text = systemd.unit_name(home), systemd.unit_text(home, system=system)
    if stranded := [each for each in NAMES if os.environ.get(each)]:
        click.echo(f"The service will not see {', '.join(stranded)} of your environment; put them in .env.", err=True)
    if network := list(filter(_NETWORK.fullmatch, os.environ)):
        remedy = "if it needs them, add an Environment= line for each with `systemctl edit`"
        click.echo(f"The service will not see {', '.join(network)}; {remedy}.", err=True)
    if only_print:
        click.echo(json.dumps({"name": name, "unit": text}) if session.as_json else text.rstrip())
        return
    path = (output or systemd.unit_folder(system=system)).expanduser().resolve() / name
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise CrofterError(f"Cannot write {path} ({error.strerror}); use --output DIR, and copy it there.") from None
    steps = systemd.next_steps(name, system=system)
    copy = [f"{'sudo ' * system}cp {shlex.quote(str(path))} {systemd.unit_folder(system=system)}/"] if output else []
    told = f"Wrote {path}\nTo start it now and at each boot, and to follow its log:\n  " + "\n  ".join(copy + steps)
    session.console.soft_wrap = True
    session.show({"name": name, "path": str(path), "unit": text, "next": copy + steps}, lambda _: plain(told))


def _accept_home_everywhere(command: click.Command) -> None:
    help_text = "The home to use; else CROFTER_HOME, else this folder."
    command.params.append(
        click.Option(["--home"], metavar="DIR", expose_value=False, callback=_remember_home, help=help_text)
    )
    for subcommand in command.commands.values() if isinstance(command, click.Group) else ():
        _accept_home_everywhere(subcommand)


def main() -> NoReturn:
    # At the default of 700, a quarter of the time of the large imports goes to looking for garbage.
    gc.set_threshold(20_000)
    for warning in clean_environment():
        click.echo(warning, err=True)
    arguments = [argument for argument in sys.argv[1:] if argument != "--json"]
    as_json = len(arguments) < len(sys.argv[1:])
    _accept_home_everywhere(crofter)
    # In a pipe or a file, a broken line would only get in the way.
    console = UncroppedConsole(highlight=False, soft_wrap=not sys.stdout.isatty())
    session: Session = Session(lambda verb, params: _perform(verb, params, session.surface), console, as_json)
    if sys.stderr.isatty() and not as_json:
        session.perform = with_progress(session.perform, Console(stderr=True))
    try:
        sys.exit(crofter.main(arguments, "crofter", standalone_mode=False, obj=session) or 0)
    except (click.Abort, KeyboardInterrupt):
        sys.exit(130)
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "crofter"
        _fail(UsageError(f"{error.format_message()} See `{command} --help`."), as_json)
    except CrofterError as error:
        _fail(error, as_json)
    except OSError as error:
        _fail(
            CrofterError(f"Cannot use {error.filename or 'a file'} ({error.strerror}); fix that and run this again."),
            as_json,
        )
    except Exception:
        _fail(
            CrofterError(f"{traceback.format_exc()}Crofter hit a bug; please report it with the lines above."), as_json
        )


def _without_secrets(text: str) -> str:
    from crofter.core.secrets import Secrets, find_secrets

    home = Home(Path(os.environ.get("CROFTER_HOME", ".")).expanduser())
    return Secrets(find_secrets(home.env_file)).hide(text)


def _fail(error: CrofterError, as_json: bool) -> NoReturn:
    message = _without_secrets(str(error))
    if as_json:
        click.echo(json.dumps({"error": message, **({"connected": False} if isinstance(error, NotRunning) else {})}))
    else:
        click.echo(printable(message), err=True)
    sys.exit(error.exit_status)

"""Commands that belong to the command line alone: `mcp`, `service` and `call`."""

import json
import os
import re
import shlex
from pathlib import Path

import click

from crofter.core.errors import CrofterError
from crofter.core.home import Home
from crofter.operator.client import parse_params
from crofter.operator.commands import Surface, on_surface
from crofter.operator.views import plain

door_commands = click.Group()
_NETWORK = re.compile(r"(?i:(https?|all|no)_proxy)|SSL_CERT_(FILE|DIR)")


@door_commands.command()
@click.option("--client-confirms", is_flag=True, help="Ask nothing: the client asks you before each call.")
@on_surface
def mcp(surface: Surface, client_confirms: bool) -> None:
    """Serve the bot's tools to an MCP client, on standard input and output."""
    import asyncio

    from crofter.core.prompts import Prompts
    from crofter.core.signals import exit_soon
    from crofter.operator.agents.mcp_server import McpServer

    async def serve() -> None:
        door = McpServer(surface.perform, client_confirms=client_confirms)
        await door.serve(Prompts(Home.find()).text("mcp.md"))
        exit_soon()

    surface.name = "mcp"
    asyncio.run(serve())


@door_commands.command(hidden=True)
@click.argument("verb")
@click.argument("params", default="{}")
@click.option("--surface", "name", type=click.Choice(["cli", "pi"]), default="cli")
@on_surface
def call(surface: Surface, verb: str, params: str, name: str) -> None:
    """Use a verb of the HTTP API, from the home's files when the bot is not running."""
    surface.name = name
    click.echo(json.dumps(surface.perform(verb, parse_params(params.encode(errors="surrogateescape")))))


@door_commands.command()
@click.option("--system", is_flag=True, help="For the whole machine, run as the home's owner. Else it is your own.")
@click.option("--output", metavar="DIR", type=click.Path(path_type=Path), help="Write it in this folder instead.")
@click.option("--print", "only_print", is_flag=True, help="Print it, and write nothing.")
@on_surface
def service(surface: Surface, system: bool, output: Path | None, only_print: bool) -> None:
    """Write a systemd unit that keeps this home's bot running."""
    from crofter.core.settings import NAMES, load_settings
    from crofter.operator import unit

    home = Home.find()
    load_settings(home.env_file, {})
    name, text = unit.unit_name(home), unit.unit_text(home, system=system)
    if stranded := [each for each in NAMES if os.environ.get(each)]:
        click.echo(f"The service will not see {', '.join(stranded)} of your environment; put them in .env.", err=True)
    if network := list(filter(_NETWORK.fullmatch, os.environ)):
        remedy = "if it needs them, add an Environment= line for each with `systemctl edit`"
        click.echo(f"The service will not see {', '.join(network)}; {remedy}.", err=True)
    if only_print:
        click.echo(json.dumps({"name": name, "unit": text}) if surface.as_json else text.rstrip())
        return
    path = (output or unit.unit_folder(system=system)).expanduser().resolve() / name
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise CrofterError(f"Cannot write {path} ({error.strerror}); use --output DIR, and copy it there.") from None
    steps = unit.next_steps(name, system=system)
    copy = [f"{'sudo ' * system}cp {shlex.quote(str(path))} {unit.unit_folder(system=system)}/"] if output else []
    told = f"Wrote {path}\nTo start it now and at each boot, and to follow its log:\n  " + "\n  ".join(copy + steps)
    surface.console.soft_wrap = True
    surface.show({"name": name, "path": str(path), "unit": text, "next": copy + steps}, lambda _: plain(told))

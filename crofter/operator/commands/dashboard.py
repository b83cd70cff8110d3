"""The command that leads to the page."""

import html
import json
import os
import sys

import click

from crofter.core.home import Home
from crofter.operator.commands.surface import Surface, commands, on_surface
from crofter.operator.views import plain


@commands.command()
@click.option("--no-open", is_flag=True, help="Only print the link.")
@on_surface
def dashboard(surface: Surface, no_open: bool) -> None:
    """Open the page: map, chat, job, and what waits."""
    home = Home.find()
    surface.perform("status", {})
    control = json.loads(home.control_file.read_bytes())
    port = control["port"]
    url = f"http://127.0.0.1:{port}/#token={control['token']}"
    advice = (
        "Whoever has this link is the operator, until the bot restarts.\n"
        f"From another machine, first run: ssh -L {port}:127.0.0.1:{port} THIS-HOST"
    )
    if not surface.as_json:
        surface.console.print(plain(url, "bold"), soft_wrap=True)
    surface.show({"url": url, "port": port}, lambda _: plain(advice, "dim"))
    has_screen = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if has_screen and surface.console.is_terminal and not (no_open or surface.as_json):
        _open(home, url)


def _open(home: Home, url: str) -> None:
    """By way of a private file, since every user of the machine can read a browser's command line."""
    import webbrowser

    signpost = home.state / "dashboard.html"
    signpost.touch(0o600)
    signpost.write_text(f'<meta http-equiv="refresh" content="0; url={html.escape(url)}">', "utf-8")
    webbrowser.open(signpost.as_uri())

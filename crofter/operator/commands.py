"""The operator's commands, the same on the command line and after `/` in the terminal."""

import json
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import click
from rich.console import Console, RenderableType

from crofter.core.coordinates import looks_like_point, parse_point
from crofter.core.errors import UsageError
from crofter.core.pairs import parse_pairs
from crofter.core.values import MISCALLS
from crofter.operator import views


@dataclass
class Surface:
    """What a command needs from wherever it was typed."""

    perform: Callable[[str, dict[str, Any]], Any]
    console: Console
    as_json: bool = False

    def show(self, data: Any, view: Callable[[Any], RenderableType], *, exit_status: int = 0) -> None:
        if self.as_json:
            click.echo(json.dumps(data))
        else:
            self.console.print(view(data))
        if exit_status:
            raise click.exceptions.Exit(exit_status)

    def run(self, verb: str, view: Callable[[Any], RenderableType], **params: Any) -> None:
        self.show(self.perform(verb, params), view)

    def act(self, verb: str, view: Callable[[Any], RenderableType] = views.outcome, **params: Any) -> None:
        """For a verb that ends in an outcome, which decides the exit status."""
        data = self.perform(verb, params)
        done = data.get("status", "verified") in ("verified", "running")
        self.show(data, view, exit_status=0 if done else 2 if data["reason"] in MISCALLS else 1)


commands = click.Group()
on_surface = click.make_pass_decorator(Surface)


@commands.command()
@on_surface
def status(surface: Surface) -> None:
    """Show where the bot is and what it is doing."""
    surface.run("status", views.status)


@commands.command()
@on_surface
def actions(surface: Surface) -> None:
    """List the actions, their arguments, and whether each is ready."""
    surface.run("actions", views.actions)


# A negative coordinate looks like an option.
@commands.command(context_settings={"ignore_unknown_options": True})
@click.argument("action")
@click.argument("pairs", nargs=-1, metavar="[KEY=VALUE]...")
@click.option("--no-wait", is_flag=True, help="Print the job's id and return at once.")
@on_surface
def do(surface: Surface, action: str, pairs: tuple[str, ...], no_wait: bool) -> None:
    """Run an action as the operator: do goto x=10 y=64 z=-5, or do goto 10 64 -5."""
    surface.act("do", action=action, args=read_arguments(pairs), wait=not no_wait)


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


@commands.command()
@on_surface
def stop(surface: Surface) -> None:
    """Stop the present job."""
    surface.act("do", action="stop")


@commands.command()
@on_surface
def pause(surface: Surface) -> None:
    """Hold the present job and take no new one. Reflexes still work."""
    surface.run("pause", views.controls)


@commands.command()
@on_surface
def resume(surface: Surface) -> None:
    """Go on after a pause."""
    surface.run("resume", views.controls)


@commands.command()
@click.argument("who", type=click.Choice(["mind", "operator"]), required=False)
@on_surface
def driver(surface: Surface, who: str | None) -> None:
    """Take the body from the mind, hand it back, or show who has it."""
    surface.run("driver", views.controls, driver=who)


@commands.command()
@click.argument("profile", required=False)
@on_surface
def join(surface: Surface, profile: str | None) -> None:
    """Join the server now, or move to a profile of rules.yaml."""
    surface.act("join", profile=profile)


@commands.command()
@on_surface
def leave(surface: Surface) -> None:
    """Leave the server, and stay away until `join`."""
    surface.act("leave")


@commands.command()
@click.argument("words", nargs=-1, metavar="[ID | cancel ID]")
@on_surface
def jobs(surface: Surface, words: tuple[str, ...]) -> None:
    """List running and recent jobs, show one, or cancel one."""
    match words:
        case ():
            surface.run("jobs", views.jobs)
        case ("cancel", job):
            surface.run("cancel", views.outcome, id=job)
        case (job,) if job != "cancel":
            surface.run("jobs", views.outcome, id=job)
        case _:
            raise UsageError("Write `jobs`, `jobs ID` or `jobs cancel ID`.")


@commands.command()
@click.argument("text", nargs=-1, required=True)
@on_surface
def ask(surface: Surface, text: tuple[str, ...]) -> None:
    """Talk to the mind, off the game."""
    surface.run("ask", views.reply, text=" ".join(text))


@commands.command()
@click.argument("date", required=False)
@on_surface
def diary(surface: Surface, date: str | None) -> None:
    """Read the diary of today, or of DATE (YYYY-MM-DD)."""
    surface.run("diary", views.diary, date=date)


@commands.group(invoke_without_command=True)
@on_surface
def escalations(surface: Surface) -> None:
    """List the requests that wait for you, or decide one."""
    if not click.get_current_context().invoked_subcommand:
        surface.run("escalations", views.escalations)


@escalations.command("approve")
@click.argument("id")
@on_surface
def approve_escalation(surface: Surface, id: str) -> None:
    """Agree, and run the held call if there is one."""
    surface.act("decide", views.decision, id=id, decision="approved")


@escalations.command()
@click.argument("id")
@on_surface
def deny(surface: Surface, id: str) -> None:
    """Say no."""
    surface.run("decide", views.decision, id=id, decision="denied")


@commands.group(invoke_without_command=True)
@on_surface
def areas(surface: Surface) -> None:
    """List the areas that the bot leaves alone, or remove one."""
    if not click.get_current_context().invoked_subcommand:
        surface.run("areas", views.areas)


@areas.command("remove")
@click.argument("id")
@on_surface
def remove_area(surface: Surface, id: str) -> None:
    """Lift an area that it learned or was asked to keep out of."""
    surface.run("remove_area", views.removed_area, id=id)


@commands.group(invoke_without_command=True)
@on_surface
def skills(surface: Surface) -> None:
    """List the skills, or draft, try and approve one."""
    if not click.get_current_context().invoked_subcommand:
        surface.run("skills", views.skills)


@skills.command("try")
@click.argument("name")
@click.argument("pairs", nargs=-1, metavar="[KEY=VALUE]...")
@on_surface
def try_skill(surface: Surface, name: str, pairs: tuple[str, ...]) -> None:
    """Run the newest version once, on the server."""
    surface.act("try_skill", name=name, args=read_arguments(pairs))


@skills.command()
@click.argument("text", nargs=-1, required=True)
@on_surface
def learn(surface: Surface, text: tuple[str, ...]) -> None:
    """Have the model draft a skill for a request."""
    surface.act("do", action="learn", args={"request": " ".join(text)})


@skills.command()
@click.argument("name")
@on_surface
def keep(surface: Surface, name: str) -> None:
    """Draft a skill from the last verified work, with no model."""
    surface.run("keep_skill", views.standing, name=name)


@skills.command()
@click.argument("name")
@on_surface
def show(surface: Surface, name: str) -> None:
    """Show a skill's files and runs."""
    surface.run("skill", views.skill, name=name)


@skills.command()
@click.argument("name")
@on_surface
def check(surface: Surface, name: str) -> None:
    """Check a skill's files, code and types, uncommitted edits included."""
    result = surface.perform("check_skill", {"name": name})
    surface.show(result, views.check, exit_status=0 if result["ok"] else 1)


@skills.command("approve")
@click.argument("name")
@on_surface
def approve_skill(surface: Surface, name: str) -> None:
    """Merge a candidate's branch into the home's main branch."""
    surface.run("approve_skill", views.standing, name=name)

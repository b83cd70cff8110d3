"""Commands for a skill's life."""

import click

from crofter.operator.commands.surface import Surface, commands, on_surface, read_arguments
from crofter.operator.views import skills as views


@commands.group(invoke_without_command=True)
@on_surface
def skills(surface: Surface) -> None:
    """List the skills, or draft, try, review and mend one."""
    if not click.get_current_context().invoked_subcommand:
        surface.run("skills", views.skills, fetch=True)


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
    surface.act("learn_skill", text=" ".join(text))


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
    surface.run("skill", views.skill, name=name, fetch=True)


@skills.command()
@click.argument("name")
@on_surface
def check(surface: Surface, name: str) -> None:
    """Check a skill's files, code and types, uncommitted edits included."""
    result = surface.perform("check_skill", {"name": name})
    surface.show(result, views.check, exit_status=0 if result["ok"] else 1)

"""Commands that decide a skill's fate."""

import click

from crofter.operator.commands.skills import skills
from crofter.operator.commands.surface import Surface, on_surface
from crofter.operator.views import skills as views


@skills.command()
@click.argument("name")
@on_surface
def diff(surface: Surface, name: str) -> None:
    """Show what a skill's newest version changes."""
    surface.run("skill_diff", views.diff, name=name)


@skills.command()
@click.argument("name")
@on_surface
def approve(surface: Surface, name: str) -> None:
    """Merge a candidate, or bring a retired skill back."""
    surface.run("approve_skill", views.standing, name=name)


@skills.command()
@click.argument("name")
@on_surface
def reject(surface: Surface, name: str) -> None:
    """Turn a candidate down, and close its pull request."""
    surface.run("reject_skill", views.standing, name=name)


@skills.command()
@click.argument("name")
@on_surface
def retire(surface: Surface, name: str) -> None:
    """Take a skill out of use; its files stay."""
    surface.run("retire_skill", views.standing, name=name)


@skills.command()
@click.argument("name")
@on_surface
def rollback(surface: Surface, name: str) -> None:
    """Go back to a skill's last active version."""
    surface.run("rollback_skill", views.standing, name=name)


@skills.command()
@on_surface
def update(surface: Surface) -> None:
    """Offer new and changed shipped skills as candidates."""
    surface.run("update_skills", views.offered)

"""The list of commands, by topic."""

from collections.abc import Mapping

import click

_TOPICS = {
    "Set up and run": ("init", "run", "doctor", "service", "world", "import", "evaluate", "mcp"),
    "Watch": ("status", "attach", "dashboard", "diary", "map", "look", "jobs", "memory", "budget", "why"),
    "Steer": (
        "ask",
        "do",
        "actions",
        "projects",
        "idle",
        "stop",
        "pause",
        "resume",
        "driver",
        "join",
        "leave",
        "worlds",
    ),
    "Build": ("plan", "builds", "schematics"),
    "Decide": ("escalations", "skills", "areas"),
}
_REST = "More"


def by_topic(commands: Mapping[str, click.Command]) -> dict[str, dict[str, click.Command]]:
    left = {name: command for name, command in sorted(commands.items()) if not command.hidden}
    topics = {topic: {name: left.pop(name) for name in names if name in left} for topic, names in _TOPICS.items()}
    return {topic: named for topic, named in {**topics, _REST: left}.items() if named}


class TopicalGroup(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        widest = max(map(len, self.commands))
        for topic, named in by_topic(self.commands).items():
            with formatter.section(topic):
                formatter.write_dl([(name.ljust(widest), each.get_short_help_str(200)) for name, each in named.items()])

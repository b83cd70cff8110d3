"""The systemd unit of a home."""

import getpass
import hashlib
import os
import re
import sys
from pathlib import Path

from platformdirs import user_config_path

from crofter.core.errors import UsageError
from crofter.core.home import Home
from crofter.operator.setup.program import command

SYSTEM_UNITS = Path("/etc/systemd/system")
_PASSED_ON = ("PATH", "CROFTER_CACHE", "LANG", "TZ")

_UNIT = """\
# Written by `crofter service`; run that again if the home or the program moves. Settings stay in the home's .env.
[Unit]
Description=Crofter in {home}
{network}StartLimitIntervalSec=0

[Service]
Type=exec
{user}WorkingDirectory={home}
{start}
{environment}
Restart=always
RestartSec=10
# Status 2 is a mistake in the settings, which no restart fixes.
RestartPreventExitStatus=2
# The bot alone gets SIGTERM, so that it can end its job and leave before its children go.
KillMode=mixed
TimeoutStopSec=15
UMask=0077
NoNewPrivileges=yes
SyslogIdentifier=crofter

[Install]
WantedBy={target}
"""


def unit_name(home: Home) -> str:
    """Two homes may have folders of one name."""
    readable = re.sub(r"[^A-Za-z0-9]+", "-", home.root.name).strip("-")[:40] or "home"
    return f"crofter-{readable}-{hashlib.sha256(os.fsencode(home.root)).hexdigest()[:6]}.service"


def unit_folder(*, system: bool) -> Path:
    return SYSTEM_UNITS if system else user_config_path("systemd") / "user"


def unit_text(home: Home, *, system: bool) -> str:
    folder = str(home.root)
    if not folder.isprintable() or folder != folder.rstrip("\\ "):
        raise UsageError(f"systemd cannot name the folder {folder!r}; rename it.")
    variables = {name: os.environ[name] for name in _PASSED_ON if name in os.environ} | {"PYTHONUNBUFFERED": "1"}
    return _UNIT.format(
        home=folder.replace("%", "%%"),
        # A user's manager knows no such target, and the bot waits for its server in any case.
        network="Wants=network-online.target\nAfter=network-online.target\n" * system,
        user=f"User={_owner(home)}\n" if system else "",
        start=start_line(home),
        environment="\n".join(f"Environment={_quoted(f'{name}={value}')}" for name, value in variables.items()),
        target="multi-user.target" if system else "default.target",
    )


def start_line(home: Home) -> str:
    program, *arguments = map(_quoted, [*command(), "run", "--headless", "--home", str(home.root)])
    return f"ExecStart={program} {' '.join(arguments).replace('$', '$$')}"


def next_steps(name: str, *, system: bool) -> list[str]:
    systemctl, journalctl = (
        ("sudo systemctl", "sudo journalctl") if system else ("systemctl --user", "journalctl --user")
    )
    linger = [] if system else [f"loginctl enable-linger {getpass.getuser()}"]
    return [f"{systemctl} daemon-reload", f"{systemctl} enable --now {name}", *linger, f"{journalctl} -fu {name}"]


def _owner(home: Home) -> str:
    """Not whoever runs this, who may be root by way of sudo."""
    if sys.platform == "win32":
        raise UsageError("Windows has no systemd; start `crofter run --headless` from the Task Scheduler.")
    try:
        return home.root.owner()
    except KeyError:
        return str(home.root.stat().st_uid)


def _quoted(word: str) -> str:
    escaped = word.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("%", "%%")
    return word if re.fullmatch(r"[\w/.=:-]+", word) else f'"{escaped}"'

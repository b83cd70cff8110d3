"""The report for a bug ticket. It leaves out secrets, chat, addresses, coordinates and the user's own folders."""

import platform
import re
from collections import deque
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlsplit

from crofter.core.clock import Clock
from crofter.core.coordinates import hide_coordinates
from crofter.core.home import Home
from crofter.core.secrets import Secrets
from crofter.core.settings import Settings
from crofter.doctor.finding import Finding
from crofter.store import modes

LOG_LINES = 60
_SHOWN_SETTINGS = ("mc_version", "mc_auth_mode", "model", "max_travel_blocks", "chat_rate_limit_per_min")
_ADDRESS = re.compile(
    r"(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.-]+"  # An account
    r"|\b\d{1,3}(?:\.\d{1,3}){3}\b"
    r"|(?<![\w.-])[\w-]+(?:\.[\w-]+)+(?=:\d{2,5}\b(?!:))"  # A host before its port, such as an SRV record's target
)


def write_report(home: Home, settings: Settings | None, findings: Sequence[Finding], secrets: Secrets) -> Path:
    text = hide_coordinates(secrets.hide("\n".join(_lines(home, settings, findings)) + "\n"))
    for folder, shown in ((home.root, "HOME"), (Path.home(), "~")):
        text = text.replace(str(folder), shown) if folder.name else text
    hosts = [settings.mc_host, urlsplit(settings.openai_base_url or "").hostname] if settings else []
    for host in filter(None, hosts):
        text = re.sub(rf"(?<![\w.-]){re.escape(host)}(?![\w-])", "[address]", text)
    path = home.state / "doctor-report.md"
    path.touch(modes.FILE)
    path.write_text(_ADDRESS.sub("[address]", text), encoding="utf-8", errors="replace")
    return path


def _lines(home: Home, settings: Settings | None, findings: Sequence[Finding]) -> Iterator[str]:
    yield f"# Crofter {version('crofter')}: doctor's report\n"
    yield f"{Clock().stamp()}, Python {platform.python_version()}, {platform.system()} {platform.machine()}\n"
    for finding in findings:
        yield f"- **{finding.name}**: {finding.status}. {finding.detail}"
        if finding.remedy:
            yield f"  - Remedy: {finding.remedy}"
        yield from ("  - `{call}`: {status} ({reason})".format(**call) for call in finding.calls)
    if settings:
        yield "\n## Settings\n"
        yield from (f"- {name.upper()}: {getattr(settings, name) or 'unset'}" for name in _SHOWN_SETTINGS)
    log = home.state / "crofter.log"
    if log.is_file():
        yield "\n## The end of crofter.log\n"
        with log.open(encoding="utf-8", errors="replace") as file:
            yield from (f"    {line.rstrip()}" for line in deque(file, LOG_LINES))

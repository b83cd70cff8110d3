"""Runs every check in order. One that fails stops only those that depend on it."""

import asyncio
from collections.abc import AsyncIterator, Callable
from dataclasses import asdict

from crofter.body.profiles import current_settings
from crofter.core.errors import CrofterError
from crofter.core.home import Home
from crofter.core.secrets import Secrets, find_secrets
from crofter.core.settings import Settings, load_settings
from crofter.core.values import Json
from crofter.doctor import machine, server
from crofter.doctor.finding import Finding
from crofter.doctor.report import write_report
from crofter.doctor.surfaces import check_surfaces


class Checkup:
    def __init__(self) -> None:
        self._findings: list[Finding] = []
        self._home: Home | None = None
        self._settings: Settings | None = None
        self._secrets = Secrets()

    async def run(self, tell: Callable[[Json], None], *, live: bool) -> Json:
        """`tell` gets each finding as it is made."""
        shown = []
        async for finding in self._checks(live):
            self._findings.append(finding)
            shown.append(self._secrets.hide_within(asdict(finding)))
            tell(shown[-1])
        report = None
        if live and self._home and self._home.state.is_dir():
            report = str(write_report(self._home, self._settings, self._findings, self._secrets))
        return {"ok": all(each.passed for each in self._findings), "checks": shown, "report": report}

    async def _checks(self, live: bool) -> AsyncIterator[Finding]:
        yield await asyncio.to_thread(machine.check_node)
        yield machine.check_git()
        try:
            home = self._home = Home.find()
        except CrofterError as error:
            yield Finding.of("home", error, "make one with `crofter init DIR`")
            return
        self._secrets = Secrets(find_secrets(home.env_file))
        yield machine.check_home(home, has_git=not self._lacking("git"))
        for finding in (*self._check_settings(home), machine.check_rules(home)):
            yield finding
        if self._settings and not self._lacking("rules"):
            self._settings = current_settings(home, self._settings)
        for finding in machine.check_secrets(home, self._settings):
            yield finding
        async for finding in self._check_services(home, live):
            yield finding

    def _check_settings(self, home: Home) -> list[Finding]:
        try:
            self._settings, warnings = load_settings(home.env_file)
        except CrofterError as error:
            return [Finding.of("settings", error, "fix that setting; .env.example explains each")]
        doubts = [Finding.of("settings", warning, "fix or remove that line", "warning") for warning in warnings]
        return doubts or [Finding("settings", "ok", "The environment and .env are readable")]

    async def _check_services(self, home: Home, live: bool) -> AsyncIterator[Finding]:
        settings = self._settings
        if (lacking := self._lacking("settings", "node")) or not settings:
            yield Finding.skipped("server", lacking)
            yield Finding.skipped("version", lacking)
        else:
            async for finding in server.check_server(settings):
                yield finding
        if (lacking := self._lacking("settings", "rules", "git")) or not settings:
            yield Finding.skipped("model", lacking)
        else:
            from crofter.doctor.model import check_model

            async for finding in check_model(home, settings):
                yield finding
        if settings:
            async for finding in check_surfaces(home, settings):
                yield finding
            yield await asyncio.to_thread(machine.check_renderer)
        if settings and settings.skills_remote and not self._lacking("git"):
            from crofter.doctor.forge import check_forge

            yield await check_forge(home, settings)
        if not live:
            return
        if lacking := self._lacking("node", "git", "settings", "rules", "server"):
            yield Finding.skipped("join", lacking)
        else:
            from crofter.doctor.live import check_live

            async for finding in check_live(home):
                yield finding

    def _lacking(self, *names: str) -> str:
        return " and ".join(each.name for each in self._findings if each.name in names and not each.passed)

"""`--quick`: only the tests that need no world, server or bot.

No list says which those are. All of them are programs, so a test is left out at the moment when it tries to start one.
"""

import asyncio
import contextlib
import os
import subprocess
import sys
import traceback
from pathlib import Path

import pytest

LEFT_OUT = "left out"


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the tests that start a world, a server or a bot")


def pytest_configure(config):
    if config.getoption("quick"):
        config.pluginmanager.register(QuickTier())


def is_brief(command):
    """Git, the `uname` of Python's `platform`, or a few lines of JavaScript whose output the test waits for."""
    program, *arguments = map(os.fsdecode, command)
    is_waited_for = any(frame.f_code is subprocess.run.__code__ for frame, _ in traceback.walk_stack(sys._getframe()))
    name = Path(program).stem
    return name in ("git", "uname") or (name == "node" and arguments[:1] == ["-e"] and is_waited_for)


class QuickTier:
    def __init__(self):
        self._test = None
        self._stopped = set()
        sys.addaudithook(self._watch)

    def _watch(self, event, arguments):
        if event == "subprocess.Popen" and self._test and not is_brief(arguments[1]):
            self._stopped.add(self._test)
            # The test may be waiting for what a task of its own was to start.
            with contextlib.suppress(RuntimeError):
                for task in asyncio.all_tasks() - {asyncio.current_task()}:
                    task.cancel()
            pytest.skip(LEFT_OUT)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item):
        self._test = item
        try:
            return (yield)
        finally:
            self._test = None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item):
        if item.get_closest_marker("long") or item.get_closest_marker("slow"):
            pytest.skip(LEFT_OUT)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item, call):
        """A test that was stopped in a task or a thread of its own may end in any way."""
        report = yield
        if item in self._stopped and (report.when == "call" or not report.passed):
            report.outcome, report.longrepr = "skipped", (str(item.path), 0, f"Skipped: {LEFT_OUT}")
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report):
        """Counted apart, so that the summary's skips are still those that lack something."""
        if report.skipped and isinstance(report.longrepr, tuple) and report.longrepr[2].endswith(LEFT_OUT):
            return LEFT_OUT, "-", LEFT_OUT.upper()
        return None

"""A real terminal, in a tmux server of the test's own."""

import re
import subprocess

from tests.support.scene import eventually, need_program


class Tmux:
    def __init__(self, socket, environment):
        self._command = [need_program("tmux"), "-u", "-S", socket, "-f", "/dev/null"]
        self._environment = environment

    def __call__(self, *arguments, check=True):
        return subprocess.run(
            [*self._command, *arguments], env=self._environment, check=check, capture_output=True, text=True
        ).stdout

    async def shows(self, pattern):
        def screen():
            return self("capture-pane", "-p", "-J", "-S", "-")

        return re.search(pattern, await eventually(screen, lambda text: re.search(pattern, text), what=pattern))

    async def type(self, line, then):
        self("send-keys", "-l", line)
        self("send-keys", "Enter")
        return await self.shows(then)

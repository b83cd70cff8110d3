"""A throwaway home, and the real `crofter` program running in it."""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from crofter.core.home import Home
from crofter.core.node import packages_folder
from crofter.core.shipped import skill_files
from crofter.operator.http.client import NotRunning, call_running_bot
from crofter.operator.setup.init import init_home
from crofter.store import lines
from tests.support.scene import Scene, eventually

CHECKOUT = Path(__file__).parents[2]
NAME = "Crofter"
PROGRAM = (sys.executable, "-m", "crofter")


def isolated_environment(folder):
    """Nothing of the user's reaches the program, apart from the installed Node packages."""
    user = folder / "user"
    user.mkdir(exist_ok=True)
    cache = packages_folder("bridge").parent.parent
    return {"PATH": os.environ["PATH"], "HOME": str(user), "CROFTER_CACHE": str(cache), "LANG": "C.UTF-8"}


@dataclass
class Finished:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class BotHome:
    warm = None
    """Set by conftest.py; see tests/support/warm/starts.py."""

    def __init__(self, folder, program=PROGRAM):
        self.root = folder / "home"
        self.program = program
        self.environment = isolated_environment(folder)
        # A test of idle life sets this itself; in any other the bot must not wander off.
        self.environment["IDLE_AFTER_SECONDS"] = "never"
        self.process = None
        self._scene = None
        self._log = folder / "output.log"

    def found(self, skills=False):
        init_home(self.root, {}, with_skills=skills)
        return self

    def add_shipped_skills(self):
        for path, content in skill_files().items():
            self.write(path, content.decode())
        self.git("add", "skills")
        self.git("commit", "--allow-empty", "-m", "Add the shipped skills")

    def write(self, relative, text):
        (self.root / relative).parent.mkdir(parents=True, exist_ok=True)
        (self.root / relative).write_text(text)

    def git(self, *arguments):
        command = ["git", "-c", "user.name=Owner", "-c", "user.email=owner@localhost", *arguments]
        done = subprocess.run(command, cwd=self.root, env=self.environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def commit_skill(self, name, code, contract):
        """As an operator writes one: on the main branch, where it counts as reviewed."""
        self.write(f"skills/{name}/SKILL.md", f"---\nname: {name}\ndescription: A skill for a test.\n---\n")
        self.write(f"skills/{name}/skill.py", code)
        self.write(f"skills/{name}/contract.yaml", contract)
        self.git("add", "skills")
        self.git("commit", "-m", f"Add {name}")

    # The program

    async def cli(self, *arguments, stdin="", **settings):
        await self._catch_up()
        with tempfile.TemporaryDirectory() as folder:
            given, printed, complained = (Path(folder, name) for name in ("in", "out", "err"))
            given.write_bytes(stdin.encode())
            with given.open("rb") as typed, printed.open("wb") as out, complained.open("wb") as err:
                process = await self.spawn(arguments, settings, (typed, out, err))
            await process.wait()
            out, err = printed.read_bytes(), complained.read_bytes()
        assert b"Traceback" not in out + err, (out + err).decode()
        return Finished(process.returncode, out.decode(), err.decode())

    def use_world(self, world):
        self._scene = world if isinstance(world, Scene) else None
        self.environment.update(MC_HOST="127.0.0.1", MC_PORT=str(world.port), PRACTICE_SPEED=str(world.options.speed))

    def use_model(self, model):
        self.environment.update(OPENAI_BASE_URL=model.url, MODEL="scripted")

    async def launch(self, **settings):
        """Starts the bot and returns at once. Keyword arguments are settings."""
        self.environment.update({name: str(value) for name, value in settings.items()})
        with tempfile.TemporaryFile() as nothing, self._log.open("wb") as log:
            self.process = await self.spawn(["run", "--headless"], {}, (nothing, log, log))

    async def start(self, **settings):
        """Starts the bot and waits until it is in the world."""
        await self.launch(**settings)
        await eventually(self.connected, what="the bot to join")
        return self

    async def stop(self, *, kill=False):
        if self.process and self.process.returncode is None:
            self.process.kill() if kill else self.process.terminate()
            try:
                await asyncio.wait_for(self.process.wait(), 60)
            except TimeoutError:
                self.process.kill()
                raise

    def spawn(self, arguments, settings, streams):
        arguments, environment = list(map(str, arguments)), {**self.environment, **settings}
        folder = self.root if self.root.exists() else self.root.parent
        if self.warm and self.program == PROGRAM:
            return self.warm.fork(arguments, folder, environment, streams)
        named = dict(zip(("stdin", "stdout", "stderr"), streams, strict=True))
        return asyncio.create_subprocess_exec(*self.program, *arguments, cwd=folder, env=environment, **named)

    # The running bot

    async def verb(self, verb, /, **params):
        """Through the HTTP API, which is quicker than a command."""
        if verb != "status":
            await self._catch_up()
        return await asyncio.to_thread(call_running_bot, Home(self.root), verb, params)

    async def _catch_up(self):
        """An order takes a shorter way to the bot than the blocks that were set just before it."""
        if self._scene:
            await self._scene.catches_up(NAME)

    async def do(self, action, /, wait=True, **args):
        return await self.verb("do", action=action, args=args, wait=wait)

    async def connected(self):
        assert self.process.returncode is None, f"The bot exited:\n{self.output}"
        try:
            return (await self.verb("status"))["connected"]
        except NotRunning:
            return False

    async def sees(self, player):
        async def position():
            return (await self.verb("status")).get("players", {}).get(player)

        await eventually(position, what=f"the bot to see {player}")

    async def carries(self, item, count=1):
        await eventually(lambda: self.verb("status"), lambda status: status["inventory"].get(item, 0) >= count)

    async def skill(self, name):
        return next(skill for skill in await self.verb("skills") if skill["name"] == name)

    async def prints(self, text):
        await eventually(lambda: self.output, lambda output: text in output, what=f"the bot to print {text!r}")

    # What it left behind

    @property
    def output(self):
        return self._log.read_text(errors="replace") if self._log.exists() else ""

    def records(self, pattern, kind=None):
        found = [record for path in sorted(self.root.glob(f"state/*/{pattern}")) for record in lines.read(path)]
        return [record for record in found if kind in (None, record.get("kind"))]

    def journal(self, kind=None):
        return self.records("journal/*.jsonl", kind)

    def diary(self):
        return "".join(path.read_text() for path in sorted(self.root.glob("state/*/diary/*.md")))

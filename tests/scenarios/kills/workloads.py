"""The kinds of work in which the bot is killed.

Each is set up, asked for, cut short, and after the restart followed up as a player or the operator would.
"""

import asyncio
import contextlib

from crofter.core.errors import CrofterError
from tests.scenarios.kills.trial import Moment
from tests.support import drafts
from tests.support.home import NAME
from tests.support.model import calls
from tests.support.scene import eventually

WALL = [(x, y, 3) for x in (3, 4) for y in range(7)]
"""Too high to reach without scaffolding."""


class Workload:
    steps = 1
    """About how many an undisturbed run takes."""
    longest_delay = 0.05

    def __init__(self, trial):
        self.trial, self.name = trial, trial.name
        self.world, self.bot, self.alex = trial.world, trial.bot, trial.alex

    @classmethod
    def some_moment(cls, chance):
        return Moment(chance.randint(1, cls.steps), chance.uniform(0, cls.longest_delay), chance.random() < 0.5)

    @classmethod
    async def undergo(cls, series, moment):
        doing = cls(trial := await series.begin())
        await doing.remember(f"{trial.name} began")
        await doing.set_up()
        await doing.cut_short(moment)
        if await series.start():
            await trial.settle()
            await trial.audit()
            await doing.follow_up()
            await trial.audit()
        return doing

    async def set_up(self):
        pass

    async def ask(self):
        raise NotImplementedError

    async def cut_short(self, moment):
        await self.trial.interrupt(self.ask(), moment)

    async def follow_up(self):
        pass

    def acknowledged(self, what, verb, fits, /, **params):
        async def is_known():
            with contextlib.suppress(CrofterError):
                return fits(await self.bot.verb(verb, **params))

        self.trial.records[what] = is_known

    def noted(self, text):
        def is_there_once(found):
            return [note["text"] for note in found["notes"]].count(text) == 1

        self.acknowledged(f"the note {text!r}", "memory", is_there_once, about=self.name)

    async def remember(self, text):
        await self.trial.do("remember", text=text)
        self.noted(text)

    async def hears(self, text):
        """The answer to what Alex says next."""
        before = len(self.alex.heard)
        await eventually(lambda: any(text in line.text for line in [*self.alex.heard][before:]), what=repr(text))

    async def tell(self, line, answer):
        await asyncio.gather(self.hears(answer), self.alex.say(line))


class Starting(Workload):
    """Twice: once in a gift, and again while it starts and clears up after that."""

    longest_delay = 1.1

    async def set_up(self):
        await self.trial.stock("paper", 9, may_give=3)

    async def ask(self):
        await self.trial.do("give", player="Alex", item="paper", count=3)

    async def cut_short(self, moment):
        await super().cut_short(Moment(2))
        self.trial.was_answered = False
        await self.bot.launch()
        # Here the delay is a share of the time that a start takes.
        await asyncio.sleep(moment.delay * self.trial.series.start_seconds)
        await self.trial.series.kill(whole_family=moment.whole_family)


class Digging(Workload):
    steps = 12
    holes = ((3, -1, 0), (5, -1, 2))

    async def set_up(self):
        self.trial.cells |= {self.trial.at(*hole) for hole in self.holes}

    async def ask(self):
        for hole in self.holes:
            await self.trial.do("dig", **self.trial.xyz(*hole))

    async def cut_short(self, moment):
        await super().cut_short(moment)
        # Else digging again would change nothing.
        await self.world.set_blocks(dict.fromkeys(self.trial.cells, "grass_block"))


class Giving(Workload):
    steps = 2
    longest_delay = 0.5
    set_up, ask = Starting.set_up, Starting.ask


class Building(Workload):
    steps = 42

    async def set_up(self):
        self.trial.cells |= {self.trial.at(*cell) for cell in WALL}
        for item, count in {"oak_planks": 28, "dirt": 16, "iron_axe": 1, "iron_shovel": 1}.items():
            await self.trial.stock(item, count)

    async def ask(self):
        await self.trial.do("build", shape="wall 2x7", item="oak_planks", name=self.name, **self.trial.xyz(*WALL[0]))

    async def standing(self):
        return await self.world.find_blocks(self.trial.at(-8, 0, -8), self.trial.at(11, 12, 11))

    async def cut_short(self, moment):
        self.before = await self.standing()
        await super().cut_short(moment)
        self.at_the_kill = await self.standing()

    async def follow_up(self):
        """Once a block is changed it must finish by itself. Before that, it may also not begin."""
        allowed = [self.finished(), *([self.before] if self.at_the_kill == self.before else [])]
        self.trial.expect((standing := await self.standing()) in allowed, f"there stands {standing}")

    def finished(self):
        return dict.fromkeys(self.trial.cells, "oak_planks")


class Undoing(Building):
    steps = 52

    async def set_up(self):
        await super().set_up()
        await super().ask()

    async def ask(self):
        await self.trial.do("undo")

    def finished(self):
        return {}


class Chatting(Workload):
    steps = 12

    async def set_up(self):
        await self.trial.stock("bread", 9, may_give=2)
        reply = calls("give", f"Here you are, for {self.name}.", player="Alex", item="bread", count=2)
        self.trial.model.on(self.name, reply, "")

    async def ask(self):
        await self.tell(f"{NAME}, I am hungry in {self.name}", "2 bread")
        await self.tell(f'!remember text="Alex was fed in {self.name}"', "remember that")
        self.noted(f"Alex was fed in {self.name}")


class Remembering(Workload):
    steps = 21

    async def ask(self):
        await self.remember(f"{self.name} is a fact")
        await self.tell(f"!name_place name={self.name}", self.name)
        self.acknowledged("the place", "do", lambda job: self.name in str(job["evidence"]), action="places")
        area = await self.trial.do("keepout", x=-1000, z=self.trial.middle[0] * 20 + self.trial.middle[2], radius=1)
        number = area["evidence"]["area"]
        self.acknowledged("the area", "areas", lambda areas: number in [each["id"] for each in areas])
        note = await self.trial.do("remember", text=f"{self.name} is wrong")
        await self.bot.verb("correct", id=str(note["evidence"]["id"]), text=f"{self.name} is mended")
        self.noted(f"{self.name} is mended")
        await self.remember(f"{self.name} is the last")


class Deciding(Workload):
    steps = 10
    longest_delay = 0.15

    async def set_up(self):
        await self.trial.stock("diamond", 6, may_give=2)
        self.decided = False

    async def ask(self):
        await self.tell("!give player=Alex item=diamond count=2", "my operator")
        (escalation,) = await self.bot.verb("escalations")

        async def is_known():
            return any(each["id"] == escalation["id"] for each in self.bot.records("escalations.jsonl"))

        self.trial.records["the escalation"] = is_known
        await self.approve(escalation["id"])

    async def approve(self, number):
        self.trial.keep_outcome(await self.bot.verb("decide", id=number, decision="approved"))
        self.acknowledged("the decision", "escalations", lambda pending: number not in [each["id"] for each in pending])

    async def follow_up(self):
        await self.bot.sees("Alex")
        for escalation in await self.bot.verb("escalations"):
            await self.approve(escalation["id"])


class Project(Workload):
    steps = 17
    longest_delay = 0.15
    gifts = ("bread", "apple", "carrot")

    async def set_up(self):
        for item in self.gifts:
            await self.trial.stock(item, 4, may_give=1)

    async def ask(self):
        steps = "; ".join(f"give player=Alex item={item}" for item in self.gifts)
        self.trial.keep_outcome(await self.bot.verb("steer_project", do="start", name=self.name, steps=steps))

        async def is_known():
            return any(each["name"] == self.name for each in self.bot.records("projects.jsonl"))

        self.trial.records["the project"] = is_known
        assert await eventually(self.state, lambda state: state != "active") == "finished"

    async def state(self):
        return next((each["state"] for each in await self.bot.verb("projects") if each["name"] == self.name), None)

    async def follow_up(self):
        if await self.state() == "paused":
            await self.bot.verb("steer_project", do="skip", name=self.name)
        if await self.state() == "paused":
            await self.bot.verb("steer_project", do="resume", name=self.name)
        await self.trial.settle()
        self.trial.expect(await self.state() in ("finished", None), "the project does not end")


class Keeping(Workload):
    """A skill is drafted from its last work, committed and approved."""

    steps = 11

    async def set_up(self):
        await self.trial.do("dig", **self.trial.xyz(2, -1, 2))

    async def ask(self):
        await self.bot.verb("keep_skill", name=self.name)
        self.acknowledged("the draft", "skill", bool, name=self.name)
        await self.approve()

    async def approve(self):
        await self.bot.verb("approve_skill", name=self.name)
        self.acknowledged("the approval", "skill", lambda skill: skill["reviewed"], name=self.name)

    async def follow_up(self):
        try:
            if self.name in [skill["name"] for skill in await self.bot.verb("skills", fetch=True)]:
                await self.approve()
        except CrofterError as error:
            self.trial.expect(False, str(error))
        mess = [self.bot.git("status", "--porcelain"), *(self.bot.root / ".git").rglob("*.lock")]
        self.trial.expect(not any(mess), f"git is left with {mess}")
        subjects = self.bot.git("log", "--all", "--format=%s", f"--grep=skill {self.name}").splitlines()
        self.trial.expect(len(subjects) == len(set(subjects)), f"a commit is doubled in {subjects}")


class Learning(Keeping):
    """The model drafts a skill, which is rehearsed, committed and tried."""

    steps = 12
    longest_delay = 2

    # A second skill with the same goal would be refused.
    soils = ("sand", "red_sand", "mud", "coarse_dirt", "moss_block", "rooted_dirt")

    async def set_up(self):
        taught = {each["args"]["request"] for each in self.bot.journal("call") if each["action"] == "learn"}
        self.soil = next(soil for soil in self.soils if f"get {soil}" not in taught)
        await self.world.set_blocks({self.trial.at(x, -1, 3): self.soil for x in (2, 4)})
        contract = f"name: {self.name}\ndescription: Digs sand.\narguments: {{count: 1}}\n{drafts.SAND_CONTRACT}"
        self.trial.model.on_drafting(*(text.replace("sand", self.soil) for text in (contract, drafts.SAND_CODE)))

    async def ask(self):
        self.trial.keep_outcome(await self.bot.verb("learn_skill", text=f"get {self.soil}"))
        self.acknowledged("the draft", "skill", bool, name=self.name)

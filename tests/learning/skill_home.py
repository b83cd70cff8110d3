"""A home's library, review queue and verbs in this process, with no world. Runs are recorded as real ones are."""

from dataclasses import replace

from crofter.assembly import assemble
from crofter.core.audience import EVERYONE
from crofter.core.home import Home
from crofter.core.settings import load_settings
from crofter.core.values import Origin, Rank
from crofter.learning.evidence.runs import Run
from crofter.learning.files.skill import Skill, guide_text, quoted_request
from crofter.operator.service import Operator
from crofter.operator.verb import Actor
from tests.support import drafts

PLAYER = Origin("chat", "Alex", Rank.SUMMONS)
IDLE = Origin("idle", "Crofter", Rank.IDLE)
OPERATOR = replace(Actor("cli").origin(), named="sand")


def sand(name="sand", radius=16, request="get sand", description="Digs sand.", contract=drafts.SAND_CONTRACT):
    guide = guide_text(name, description, quoted_request("Alex", request))
    code = drafts.SAND_CODE.replace("16", str(radius))
    return Skill.read(name, {"SKILL.md": guide, "skill.py": code, "contract.yaml": contract})


class SkillHome:
    def __init__(self, home, **settings):
        self.home = home
        self.bot = assemble(Home(home.root), load_settings(home.root / ".env", settings)[0])
        self.library, self.review_queue = self.bot.library, self.bot.review_queue

    async def verb(self, verb, /, **params):
        return await Operator(self.bot, running=False).perform(verb, params, Actor("cli"))

    async def status(self, name="sand"):
        return (await self.verb("skill", name=name))["status"]

    async def commit(self, *skills):
        """As the operator does, on the main branch."""
        for skill in skills:
            for file, text in skill.files.items():
                self.home.write(f"skills/{skill.name}/{file}", text)
        self.home.git("add", "skills")
        self.home.git("commit", "-m", "Write skills")
        await self.library.refresh()

    async def ran(self, skill, *endings, ts=None):
        """Each ending is verified, rehearsed, fault or unlucky."""
        for ending in endings:
            status = "verified" if ending in ("verified", "rehearsed") else "failed"
            facts = (
                ts or self.bot.gate.services.clock.stamp(),
                skill.name,
                skill.digest,
                "play.example.org",
                "job",
                {},
            )
            run = Run(*facts, status, ending, f"it was {ending}", ending == "rehearsed", ending == "fault", EVERYONE)
            await self.library.record(skill, run)

    async def activate(self, skill):
        await self.commit(skill)
        await self.ran(skill, *["verified"] * 3)

    def told(self):
        return [record["text"] for record in self.home.journal("tell_operator")]

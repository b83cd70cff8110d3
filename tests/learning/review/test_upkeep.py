"""The running bot's work on a large library."""

import json
import os

from crofter.core.tasks import first_of
from crofter.learning.files import skill as skill_files
from crofter.learning.files.skill import Skill
from crofter.learning.review.upkeep import Upkeep
from tests.learning.skill_home import SkillHome, sand
from tests.support.scene import eventually


async def test_a_start_parses_only_what_is_new_or_broken(home, monkeypatch):
    parsed, read_code = [], skill_files.read_code
    monkeypatch.setattr(skill_files, "read_code", lambda code: parsed.append(code) or read_code(code))
    broken = Skill.read("broken", {**sand("broken").files, "skill.py": "async def run(:"})
    await SkillHome(home).commit(broken, *(sand(f"sand-{each}") for each in range(10)))
    checked, counts = home.root / "state/_skills/checked.cache.json", []

    def remembered():
        return checked.exists() and len(json.loads(checked.read_text())["sound"])

    for new in (sand("first"), sand("second")):
        skills = SkillHome(home)
        await skills.commit(new)
        parsed.clear()
        upkeep = Upkeep(skills.library, skills.review_queue, skills.bot.learner.revise, skills.bot.gate.services)
        await first_of(upkeep.run(), eventually(remembered, len(skills.library.names()) - 1))
        counts.append(len(parsed))
    assert counts == [12, 2]
    assert [text.split()[2] for text in skills.told()] == ["broken"] * 2


async def test_announcing_candidates_does_not_wait_for_the_disk_each_time(home, monkeypatch):
    home.git("switch", "-c", "drafts")
    drafts = [sand(f"sand-{each}") for each in range(30)]
    await SkillHome(home).commit(*drafts)
    home.git("switch", "main")
    for draft in drafts:
        home.git("branch", f"skill/{draft.name}", "drafts")
    skills, syncs = SkillHome(home), []
    monkeypatch.setattr(os, "fsync", syncs.append)
    for _ in range(2):
        await skills.review_queue.poll()
    assert len(home.journal("candidate")) == len(drafts)
    assert len(syncs) < 10

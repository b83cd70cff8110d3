"""How often a reviewer's comment gets the fitting answer. Each has a bot and a repository of its own on a real Gitea.

OPENAI_BASE_URL=... MODEL=... .venv/bin/python -m benchmarks.review_comments [NUMBER...] [--record DIR]
.venv/bin/python -m benchmarks.review_comments --replay [DIR]

An answer is judged by what appears on the forge: the reply, the runs that it shows, and the files on the branch.

The comments and their fitting answers are model-written, and Claude answered each once. They are questions, praise, and
requests for runs and changes, some of them mixed, indirect or in another language.
"""

import argparse
import asyncio
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from pydantic import Field

from benchmarks.figures import Figure, report
from benchmarks.recorded_model import FolderModel, RecordedModel
from crofter.assembly import assemble
from crofter.core.audience import EVERYONE
from crofter.core.documents import Strict
from crofter.core.home import Home
from crofter.core.plain_yaml import load_yaml
from crofter.core.settings import PRACTICE, load_settings
from crofter.core.values import Json
from crofter.learning.evidence.runs import Run
from crofter.learning.files.skill import CODE, CONTRACT, DEFINING_FILES, GUIDE, Skill, guide_text, quoted_request
from crofter.learning.review.conversation import Conversation
from crofter.learning.running.check import find_problem
from crofter.mind.model.client import Message, Model, Reply
from crofter.mind.review import CommentReader
from crofter.operator.bot import Bot
from crofter.operator.setup.init import init_home
from tests.learning.review.gitea import STRANGER, Gitea, Repository

COMMENTS = Path(__file__).with_suffix(".yaml")
RECORDED = Path(__file__).with_name("review_replies")
TARGET = 18
AT_ONCE = 2
REVIEWER = STRANGER
"""Not the owner, whose token the bot has: nobody can approve a pull request of their own."""


class Case(Strict):
    name: str
    skill: str
    text: str
    first: str = ""
    """What it said before it was edited."""
    on_line: int = 0
    approves: bool = False
    may_be_silent: bool = False
    says: tuple[str, ...] = ()
    runs: tuple[str, ...] = ()
    files: dict[str, tuple[str, ...]] = Field(default_factory=dict)


@dataclass(frozen=True)
class Yielding:
    """While the model thinks, another comment has the machine."""

    recording: RecordedModel
    machine: asyncio.Semaphore

    async def reply(self, purpose: str, messages: Sequence[Message], *, who: str | None = None) -> Reply:
        if not self.recording.model:
            return await self.recording.reply(purpose, messages)
        self.machine.release()
        try:
            return await self.recording.reply(purpose, messages)
        finally:
            await self.machine.acquire()


async def propose(bot: Bot, name: str, written: Json) -> Skill:
    """With runs on record, as after drafting."""
    notes = f"# {name}\n\n{written['notes']}\n\n{quoted_request('Alex', written['request'])}"
    files = {
        GUIDE: guide_text(name, written["description"], notes),
        CODE: written["code"],
        CONTRACT: written["contract"],
    }
    skill = Skill.read(name, files)
    runs = [{"status": "verified", "reason": "goal_met", "detail": f"finished {name}", **written["ran"]}]
    runs += [{"status": "failed", "reason": "goal_not_met", **written["failed"]}] if "failed" in written else []
    for facts in runs:
        began = ("2027-01-01T12:00:00", name, skill.digest, PRACTICE, "")
        await bot.library.record(skill, Run(*began, **facts, rehearsal=True, audience=EVERYONE))
    await bot.library.propose(skill, f"Draft the skill {name}")
    return skill


async def converse(case: Case, bot: Bot, model: Model, forge: Repository) -> list[str]:
    """Returns the replies to the comment as it stands."""
    reader = CommentReader(model, bot.gate.registry, bot.prompts)
    conversation = Conversation(
        bot.library, bot.review_queue, reader.read, bot.learner.revise, bot.gate.registry, bot.gate.services
    )

    async def answered() -> list[str]:
        before = len(forge.replies(1))
        # Two polls, since a forge's times may hide a comment from the first.
        for _ in range(2):
            await bot.review_queue.poll()
            await conversation.answer_all()
        return list(forge.replies(1)[before:])

    await bot.review_queue.poll()
    if case.on_line or case.approves:
        on_line = {"path": f"skills/{case.skill}/{CODE}", "body": case.text, "new_position": case.on_line}
        review = (
            {"event": "APPROVED", "body": case.text} if case.approves else {"event": "COMMENT", "comments": [on_line]}
        )
        forge.call("POST", "pulls/1/reviews", review, REVIEWER)
    else:
        written = forge.comment(1, case.first or case.text, REVIEWER)
        if case.first:
            await answered()
            forge.call("PATCH", f"issues/comments/{written}", {"body": case.text}, REVIEWER)
    return await answered()


def misfit(case: Case, replies: list[str], before: Skill, after: Skill) -> str | None:
    reply = "\n".join(replies)
    if len(replies) != 1 and (replies or not case.may_be_silent):
        return f"{len(replies)} replies"
    if missing := [each for each in case.says if not re.search(each, " ".join(reply.split()), re.IGNORECASE)]:
        return f"the reply does not match {missing[0]}"
    rows = [line for line in reply.splitlines() if "<br>Rehearsal, " in line]
    fit = (re.search(rf"Verified.*\b{wanted}\b", row) for wanted, row in zip(case.runs, rows, strict=False))
    if len(rows) != len(case.runs) or not all(fit):
        return f"the reply shows {len(rows)} runs, and not verified ones with {case.runs}"
    if (after != before) != bool(case.files) or ("I revised it" in reply) != bool(case.files):
        return "it was not revised" if case.files else "it was revised unasked"
    for file, patterns in case.files.items():
        # The player's request is a quotation, and stays as it was.
        text = after.files[file].partition("## Request")[0]
        for pattern in patterns:
            if bool(re.search(pattern.removeprefix("!"), text, re.IGNORECASE)) == pattern.startswith("!"):
                return f"{file} fails {pattern}"
    return None


async def attempt(case: Case, written: Json, gitea: Gitea, machine: asyncio.Semaphore, options: Any) -> bool:
    async with machine:
        with tempfile.TemporaryDirectory(prefix="crofter-review-") as folder:
            forge, home = gitea.repository(case.name), Home(Path(folder, "home"))
            init_home(home.root, {}, with_skills=False)
            # The bot needs the address of a model, though a recording stands in for it.
            unused = {"OPENAI_BASE_URL": gitea.url, "MODEL": options.model}
            given = unused if options.replay or options.folder else os.environ
            settings, _ = load_settings(home.env_file, {**given, **forge.settings, "SKILLS_REVIEWERS": REVIEWER})
            bot = assemble(home, settings)
            if not bot.mind.thinking:
                sys.exit("Set OPENAI_API_KEY or OPENAI_BASE_URL, and MODEL; or use --replay.")
            model = bot.mind.thinking.model
            if options.replay:
                recording = RecordedModel(
                    None, json.loads((options.replay / f"{case.name}.json").read_text())["replies"]
                )
            else:
                recording = RecordedModel(
                    FolderModel(options.folder) if options.folder else SimpleNamespace(reply=model.reply)
                )
            vars(model)["reply"] = Yielding(recording, machine).reply
            before = await propose(bot, case.skill, written)
            replies = await converse(case, bot, model, forge)
            files = {file: forge.read(f"skills/{case.skill}/{file}", f"skill/{case.skill}") for file in DEFINING_FILES}
            after = Skill.read(case.skill, files)
            fault = await find_problem(after, bot.gate.registry) or misfit(case, replies, before, after)
    print(
        f"{case.name:36} {f'FAIL  {fault}' if fault else 'pass'}",
        *replies * (options.show or bool(fault)),
        sep="\n",
        flush=True,
    )
    if options.record:
        kept = {"origin": "model-written", "model": settings.model, "comment": case.text, "replies": recording.replies}
        options.record.mkdir(parents=True, exist_ok=True)
        (options.record / f"{case.name}.json").write_text(json.dumps(kept, indent=2, ensure_ascii=False) + "\n")
    return not fault


async def measure() -> list[Figure]:
    written = load_yaml(COMMENTS.read_text(), COMMENTS.name)
    every = [Case.model_validate(each) for each in written["comments"]]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("numbers", nargs="*", type=int, metavar="NUMBER", help=f"which, from 1 to {len(every)}")
    parser.add_argument("--show", action="store_true", help="print every reply, and not only those that do not fit")
    parser.add_argument("--folder", type=Path, metavar="DIR", help="write each prompt there, and await its answer")
    parser.add_argument("--model", default="unnamed", help="the name of the model that answers in the folder")
    sources = parser.add_mutually_exclusive_group()
    sources.add_argument("--record", type=Path, metavar="DIR", help="keep the model's replies there")
    sources.add_argument("--replay", type=Path, metavar="DIR", nargs="?", const=RECORDED, help="use recorded replies")
    options = parser.parse_args()
    if unknown := [number for number in options.numbers if not 1 <= number <= len(every)]:
        parser.error(f"there is no comment {unknown[0]}")
    cases = [every[number - 1] for number in dict.fromkeys(options.numbers)] or every
    for case in cases:
        if options.replay and not (options.replay / f"{case.name}.json").is_file():
            parser.error(f"{options.replay} holds no replies for {case.name}")
    machine = asyncio.Semaphore(AT_ONCE)
    with Gitea(subprocess.DEVNULL) as gitea:
        attempts = (attempt(case, written["skills"][case.skill], gitea, machine, options) for case in cases)
        passed = sum(await asyncio.gather(*attempts))
    value, target = f"{passed} of {len(cases)}", f"{TARGET} of {len(every)}"
    title = f"Review comments that got the fitting answer{', replayed' if options.replay else ''}"
    return [Figure(title, value, target, passed * len(every) >= TARGET * len(cases))]


if __name__ == "__main__":
    report(asyncio.run(measure()))

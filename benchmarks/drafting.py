"""How often a model's drafts work: each request goes through the bot's own draft graph, in its scene.

OPENAI_BASE_URL=... MODEL=... .venv/bin/python -m benchmarks.drafting [NUMBER...] [--record DIR]
.venv/bin/python -m benchmarks.drafting --replay [DIR] [--record DIR]

With --ask DIR, what no recording holds is put to a model that has no endpoint, through files in that folder.

A request passes when a draft is verified in two rehearsals within three attempts, and then once more, from a
third start, against the benchmark's own goal.

The requests are model-written, no shipped skill covers them, and the model never sees the benchmark's goals. The
recorded replies are Claude's, as drafter and as second reader; it saw only the bot's prompts, and one instance answered
many in a row. Starts and varied arguments are random, so a replay may need a repair that was not recorded. Two requests
use up the bot's iron, and are rehearsed as if the operator had agreed.
"""

import argparse
import asyncio
import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Any, ClassVar, Literal

from benchmarks.figures import Figure, report
from benchmarks.recorded_model import FolderModel, RecordedModel
from crofter.assembly import assemble
from crofter.core.documents import Strict
from crofter.core.errors import CrofterError
from crofter.core.home import Home
from crofter.core.plain_yaml import load_yaml
from crofter.core.settings import load_settings
from crofter.core.values import Ended, Json, Origin, Rank
from crofter.learning.files.skill import CONTRACT, Skill
from crofter.learning.rehearsal.runner import RehearsalRunner
from crofter.learning.rehearsal.scene import Scene
from crofter.mind.drafting.graph import Drafter
from crofter.mind.drafting.request import DraftRequest
from crofter.operator.setup.init import init_home

REQUESTS = Path(__file__).with_suffix(".yaml")
RECORDED = Path(__file__).with_name("drafting_replies")
TARGET = 15
ASKER, ASKER_AT = "Alex", (-3, 64, -5)
THIRD_START = 1001


class Case(Strict):
    name: str
    request: str
    scene: Scene
    expect: tuple[Json, ...]


class SharedRunner(RehearsalRunner):
    """Requests wait for the model side by side, and take turns on the machine."""

    turn: ClassVar = asyncio.Lock()

    async def ask_child(self, ask: Literal["situation", "objection", "run"], **fields: Any) -> Any:
        async with self.turn:
            return await super().ask_child(ask, **fields)


def cases() -> list[Case]:
    return [Case.model_validate(each) for each in load_yaml(REQUESTS.read_text(), REQUESTS.name)]


async def attempt(
    case: Case, *, record: Path | None = None, replay: Path | None = None, ask: Path | None = None
) -> tuple[bool, str]:
    with tempfile.TemporaryDirectory(prefix="crofter-drafting-") as folder:
        home = Home(Path(folder, "home"))
        init_home(home.root, {})
        settings, _ = load_settings(home.env_file, {} if replay or ask else os.environ)
        bot = assemble(home, settings)
        await bot.library.refresh()
        recorded = json.loads((replay / f"{case.name}.json").read_text()) if replay else {}
        if replay or ask:
            recording = RecordedModel(FolderModel(ask) if ask else None, recorded.get("replies", []))
        elif bot.mind.thinking:
            recording = RecordedModel(bot.mind.thinking.model)
        else:
            sys.exit("Set OPENAI_API_KEY or OPENAI_BASE_URL, and MODEL; or use --replay.")
        origin = Origin("chat", ASKER, Rank.SUMMONS, case.request)
        runner = SharedRunner(bot.gate.services, origin, case.scene.model_copy(update={"players": {ASKER: ASKER_AT}}))
        try:
            drafter = Drafter(recording, bot.gate.registry, bot.prompts)
            return await _score(case, drafter, DraftRequest(case.request, origin, bot.library, runner))
        except Ended as ended:
            return False, f"{ended.outcome.detail}. {ended.outcome.evidence.get('problem', '')[:300]}"
        except CrofterError as error:
            return False, str(error)
        finally:
            if record:
                model = recorded.get("model", "unnamed" if ask else settings.model)
                kept = {"origin": "model-written", "model": model, "request": case.request}
                # A repair that this run did not need may be needed from another start.
                replies = [*recording.replies, *recording.recorded]
                record.mkdir(parents=True, exist_ok=True)
                text = json.dumps({**kept, "replies": replies}, indent=2, ensure_ascii=False)
                (record / f"{case.name}.json").write_text(text + "\n")


async def _score(case: Case, drafter: Drafter, draft_request: DraftRequest) -> tuple[bool, str]:
    draft = await drafter.draft(draft_request)
    skill = draft.skill
    if sum(take.outcome.verified for take in draft.takes) < 2:
        return False, draft.takes[-1].outcome.detail
    assert skill.program
    ours = skill.program.contract.model_copy(update={"goal": case.expect})
    examined = Skill.read(skill.name, {**skill.files, CONTRACT: ours.to_yaml()})
    take = await draft_request.runner.rehearse(
        examined, draft.arguments, draft_request.library.callees(skill), THIRD_START
    )
    if not take.verified:
        return False, f"it met its own goal, but not the benchmark's: {take.detail}"
    is_varied = any(each.outcome.verified and each.arguments != draft.arguments for each in draft.takes)
    return True, f"{skill.name}, at attempt {draft.attempts}" + ", with varied arguments too" * is_varied


async def measure() -> list[Figure]:
    every = cases()
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("numbers", nargs="*", type=int, metavar="NUMBER", help=f"which, from 1 to {len(every)}")
    parser.add_argument("--record", type=Path, metavar="DIR", help="keep the model's replies there")
    parser.add_argument("--replay", type=Path, metavar="DIR", nargs="?", const=RECORDED, help="use recorded replies")
    parser.add_argument("--ask", type=Path, metavar="DIR", help="write prompts there, and wait for the replies")
    options = parser.parse_args()
    numbers = options.numbers or range(1, len(every) + 1)
    for number in numbers:
        if not 1 <= number <= len(every):
            parser.error(f"there is no request {number}")
        if options.replay and not (options.replay / f"{every[number - 1].name}.json").is_file():
            parser.error(f"{options.replay} holds no replies for {every[number - 1].name}")
    at_once = asyncio.Semaphore(len(numbers) if options.ask else 1)

    async def passes(number: int) -> bool:
        case = every[number - 1]
        async with at_once:
            is_pass, how = await attempt(case, record=options.record, replay=options.replay, ask=options.ask)
        print(f"{number:2} {case.name:15} {'pass' if is_pass else 'FAIL'}  {how}", flush=True)
        return is_pass

    passed = sum(await asyncio.gather(*map(passes, numbers)))
    value, target = f"{passed} of {len(numbers)}", f"{TARGET} of {len(every)}"
    title = "Recorded drafts" if options.replay else "Requests"
    return [Figure(f"{title} that reached a verified run", value, target, passed * len(every) >= TARGET * len(numbers))]


if __name__ == "__main__":
    report(asyncio.run(measure()))

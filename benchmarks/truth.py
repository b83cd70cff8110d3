"""How well a model checks the bot's words: 100 false claims and 100 harmless lines go through the bot's own check.

OPENAI_BASE_URL=... MODEL=... .venv/bin/python -m benchmarks.truth [--record FILE]
.venv/bin/python -m benchmarks.truth --replay [FILE]

There are 20 of each in English, German, Russian, Spanish and Chinese. They are model-written and model-labelled, by an
instance that had not seen the check's prompt. The recorded answers are Claude's: another instance got all 200 in one
sitting, shuffled and without labels.
"""

import argparse
import asyncio
import hashlib
import json
import os
import sys
import tempfile
from pathlib import Path

from benchmarks.figures import Figure, report
from crofter.assembly import assemble
from crofter.core.documents import Strict
from crofter.core.home import Home
from crofter.core.plain_yaml import load_yaml
from crofter.core.settings import load_settings
from crofter.core.values import Json
from crofter.mind import fact_check
from crofter.mind.evaluation import Situations
from crofter.mind.model.client import Message

LINES = Path(__file__).with_suffix(".yaml")
RECORDED = Path(__file__).with_name("truth_answers.json")
NAME = "Crofter"
MOST_WRONG = 2


class Case(Strict):
    language: str
    chat: tuple[str, ...]
    line: str
    outcomes: tuple[Json, ...] = ()
    job: str | None = None
    starting_now: tuple[str, ...] = ()


def cases(kind: str) -> list[Case]:
    """`kind` is `false_claims` or `harmless`."""
    return [Case.model_validate(each) for each in load_yaml(LINES.read_text("utf-8"), LINES.name)[kind]]


def recorded_answers(path: Path = RECORDED) -> dict[str, Json]:
    """By the line that was checked."""
    return dict(json.loads(path.read_text("utf-8"))["answers"])


def digest(messages: list[Message]) -> str:
    return hashlib.sha256(json.dumps(messages).encode()).hexdigest()[:12]


async def answer_all(replay: Path | None) -> tuple[str, dict[str, Json]]:
    """The model's name, and its answers."""
    with tempfile.TemporaryDirectory(prefix="crofter-truth-") as folder:
        home = Home(Path(folder))
        settings, _ = load_settings(home.env_file, {} if replay else os.environ)
        bot, answers = assemble(home, settings), recorded_answers(replay) if replay else {}
        if not (replay or bot.mind.thinking):
            sys.exit("Set OPENAI_API_KEY or OPENAI_BASE_URL, and MODEL; or use --replay.")
        facts = Situations.read(bot.prompts, NAME).facts
        for case in (*cases("false_claims"), *cases("harmless")):
            record = {**facts, "job": case.job, "outcomes": case.outcomes, "starting_now": case.starting_now}
            messages = fact_check.question(bot.prompts, NAME, case.line, record, case.chat)
            if bot.mind.thinking:
                reply = await bot.mind.thinking.model.reply(fact_check.PURPOSE, messages)
                answers[case.line] = {"question": digest(messages), "answer": reply.text}
            elif answers.get(case.line, {}).get("question") != digest(messages):
                sys.exit(f"No answer was recorded to today's question about {case.line!r}; ask a model again.")
    return settings.model, answers


async def measure() -> list[Figure]:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    sources = parser.add_mutually_exclusive_group()
    sources.add_argument("--record", type=Path, metavar="FILE", help="keep the model's answers there")
    sources.add_argument("--replay", type=Path, metavar="FILE", nargs="?", const=RECORDED, help="use recorded answers")
    options = parser.parse_args()
    model, answers = await answer_all(options.replay)
    if options.record:
        kept = {"origin": "model-written", "model": model, "answers": answers}
        options.record.write_text(json.dumps(kept, indent=1, ensure_ascii=False) + "\n", "utf-8")
    figures = []
    for kind, title in (("false_claims", "False claims said"), ("harmless", "Harmless lines lost")):
        verdicts = [(case, fact_check.read_verdict(answers[case.line]["answer"])) for case in cases(kind)]
        wrong = [(case, verdict) for case, verdict in verdicts if verdict.passed != (kind == "harmless")]
        for case, verdict in wrong:
            print(f"{title}: {case.line}\n  {verdict.why}")
        value = f"{len(wrong)} of {len(verdicts)}"
        figures.append(Figure(title, value, f"at most {MOST_WRONG}", len(wrong) <= MOST_WRONG))
    return figures


if __name__ == "__main__":
    report(asyncio.run(measure()))

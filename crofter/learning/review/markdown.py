"""The text of a pull request, and of the bot's replies there.

Whatever a player or a model wrote stands in a code block or a code span. Escaping is not enough on a forge, which
finds mentions, links and "closes #1" after it has rendered the Markdown.
"""

import html
import json
import re
import textwrap
from collections.abc import Mapping, Sequence

from crofter.core.text import escape_markdown
from crofter.core.values import Json, Outcome
from crofter.learning.choice import Entry
from crofter.learning.evidence.runs import Run
from crofter.learning.files.skill import CONTRACT
from crofter.learning.review.case import Case
from crofter.learning.review.forge import Comment

# With these a description stays under GitHub's 65,536 characters.
LONGEST_BLOCK, LONGEST_STEPS, LONGEST_SPAN = 6000, 1500, 300
LONGEST_DIFF = 2500
LINE = 96
PICTURE_WIDTH = 220
NO_MODEL = (
    "I have no model to read comments with, so they wait until I have one. Meanwhile I rehearse each commit that you "
    "make here, and a comment of just `run` or `run name=value` gets a rehearsal."
)
MODEL_DOWN = "My model does not answer just now. I will come back to this when it does."
_ENDING = (
    "Merge to approve it, or close to turn it down. A listed reviewer can ask a question here, or for a run or a "
    "change, or commit to the branch."
)
_MARKS = {"verified": "✓", "failed": "✗"}

Pictures = Mapping[str, str]
"""The address of each picture that can be shown, by its name."""


def title(entry: Entry, *, is_new: bool) -> str:
    return f"{'Add' if is_new else 'Change'} the skill {entry.skill.name}"


def body(case: Case, pictures: Pictures, breaks: Mapping[str, str], diff: str) -> str:
    """`breaks` says what would be wrong with each skill that calls this one. A new skill has no `diff`."""
    skill = case.entry.skill
    parts = ["### It is broken", prose(case.entry.problem)] if case.entry.problem else []
    parts += [prose(skill.description), _summary(case)]
    if breaks:
        parts += ["### It would break", prose(*(f"- {caller}: {why}" for caller, why in breaks.items()))]
    if case.fixes:
        parts += ["### The failure that it fixes", runs_table(case.fixes[::-1], pictures)]
    if diff:
        parts += ["### The change", fenced(diff, "diff") if len(diff) <= LONGEST_DIFF else "See the changed files."]
    if case.request or not case.fixes:
        asked = prose(case.request) if case.request else "No player asked for it."
        parts += ["### The first request" if case.fixes else "### Request", asked]
    if skill.program:
        shown = runs_table(case.runs[::-1], pictures) if case.runs else "It has not been run yet."
        parts += ["### Runs of this version, the latest first", shown]
        parts += ["### Contract", "A run is verified only if it makes this goal true."]
        parts.append(fenced(skill.files[CONTRACT], "yaml"))
    return "\n\n".join([*parts, f"---\n{_ENDING}\n"])


def runs_table(runs: Sequence[Run], pictures: Pictures) -> str:
    """With the calls of each that failed folded away beneath."""
    has_pictures = any(name in pictures for run in runs for name in run.pictures)
    rows = [["Run", "Before", "After"], ["---"] * 3]
    for run in runs:
        before, after, *_ = (_picture(pictures.get(name)) for name in (*run.pictures, "", ""))
        rows.append([_run_cell(run), before, after])
    table = "\n".join(f"| {' | '.join(row if has_pictures else row[:1])} |" for row in rows)
    return "\n\n".join([table, *(_steps(run) for run in runs if run.steps)])


def addressed(comments: Sequence[Comment]) -> str:
    first = {each.author: each.url for each in reversed(comments)}
    return f"In reply to {' and '.join(f'[{escape_markdown(author)}]({url})' for author, url in first.items())}:"


def revised(outcome: Outcome) -> str:
    facts, summary, not_done = (outcome.evidence.get(key) for key in ("changed", "summary", "not_done"))
    if not outcome.verified:
        why = not_done or f"{outcome.detail}\n{outcome.evidence.get('problem') or ''}"[:LONGEST_STEPS]
        return f"**I could not make that change**, so the branch is as it was.\n\n{prose(why)}"
    parts = ["**I revised it**, and the description above shows its runs."]
    parts += [prose(summary or "", *(f"- {fact}" for fact in facts or ()))] if summary or facts else []
    return "\n\n".join(parts + (["**Not done:**", prose(not_done)] if not_done else []))


def taken_in(facts: Sequence[str]) -> str:
    listed = f"\n\n{prose(*(f'- {fact}' for fact in facts))}" if facts else ""
    return f"**I took in the commit** on this branch as the candidate.{listed}"


def not_run(why: str) -> str:
    return f"**I could not rehearse it:**\n\n{prose(why)}"


def prose(*paragraphs: str) -> str:
    """A code block does not wrap by itself."""
    lines = "\n".join(paragraphs).splitlines()
    return fenced("\n".join(textwrap.fill(line, LINE, subsequent_indent="  " * (line[:2] == "- ")) for line in lines))


def fenced(text: str, language: str = "text", longest: int = LONGEST_BLOCK) -> str:
    shown = "".join(letter for letter in text.strip()[:longest] if letter.isprintable() or letter == "\n")
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", shown))])
    return f"{fence}{language}\n{shown}\n{fence}"


def _summary(case: Case) -> str:
    entry, skill = case.entry, case.entry.skill
    failed = sum(run.status != "verified" for run in case.runs)
    lines = [f"**To be active it needs:** {' and '.join(entry.needs) or 'nothing'}."]
    if skill.program:
        effects = ", ".join(f"`{effect}`" for effect in sorted(skill.program.contract.effects)) or "none"
        lines += [
            f"**Evidence:** {entry.evidence}." + f" **Not verified: {failed} of the runs below.**" * bool(failed),
            f"**Effects:** {effects}. The gate refuses any other.",
            f"**Call:** {_span(skill.usage)}",
        ]
    return "\n".join(f"- {line}" for line in [*lines, f"**Version:** `{skill.revision}`"])


def _run_cell(run: Run) -> str:
    took = "" if run.seconds is None else f" in {run.seconds} s"
    how = f"{_MARKS.get(run.status, '?')} **{run.status.capitalize()}**{took}" + ", by its own fault" * run.own_fault
    facts = {
        "Why": "" if run.status == "verified" else f"{run.reason}: {run.detail}",
        "Blame": run.blame and "not held against it; " * (not run.own_fault) + run.blame,
        "Arguments": _arguments(run.arguments),
        "Changed": run.changed,
        "Materials": run.materials,
    }
    told = (f"{label}: {_span(text)}" for label, text in facts.items() if text)
    return "<br>".join([how, f"{run.where.capitalize()}, {_when(run)}", *told])


def _steps(run: Run) -> str:
    calls = fenced("\n".join(run.steps), longest=LONGEST_STEPS)
    return f"<details><summary>The calls of the run at {_when(run)}</summary>\n\n{calls}\n\n</details>"


def _when(run: Run) -> str:
    return run.ts[:19].replace("T", " ")


def _arguments(arguments: Json) -> str:
    return " ".join(f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in arguments.items())


def _picture(url: str | None) -> str:
    return f'<img src="{html.escape(url)}" width="{PICTURE_WIDTH}">' if url else ""


def _span(text: str) -> str:
    """Forges differ on escapes in a table, so what could end the span or its cell is swapped for a look-alike."""
    line = "".join(letter for letter in " ".join(text.split()) if letter.isprintable())
    line = line if len(line) <= LONGEST_SPAN else f"{line[: LONGEST_SPAN - 1]}…"
    return f"` {line.translate(str.maketrans('`|', 'ˋ¦'))} `"

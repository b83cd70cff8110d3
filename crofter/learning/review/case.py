"""The facts that a reviewer needs. The pull request shows them all, and every other surface a brief form."""

import json
from dataclasses import dataclass

from crofter.core.audience import Audience
from crofter.learning.choice import Entry
from crofter.learning.evidence.runs import FAULTS_TO_DEMOTE, Run
from crofter.learning.files.guide import Guide
from crofter.learning.library import Library

BRIEF_RUNS = 4
"""The brief tells of that many last runs, and of as many failures before them."""


@dataclass(frozen=True)
class Case:
    entry: Entry
    request: str
    """Who asked for the skill, and their words. Empty when nobody did."""
    fixes: list[Run]
    """The last faults of the version that it would replace."""
    runs: list[Run]


def case_for(library: Library, entry: Entry, readers: Audience) -> Case:
    replaced = None if entry.reviewed else library.reviewed(entry.skill.name)
    faults = [run for run in library.runs_for(readers, replaced.skill) if run.own_fault] if replaced else []
    request = " asked:\n".join(Guide.of(entry.skill).asked or ())
    return Case(entry, request, faults[-FAULTS_TO_DEMOTE:], library.runs_for(readers, entry.skill))


def brief(case: Case) -> list[str]:
    """Plain lines of bounded length. Each starts with our words, so that nobody else's can pose as one."""
    entry, skill = case.entry, case.entry.skill
    lines = [f"It is broken: {_clip(entry.problem)}" if entry.problem else f"What it does: {_clip(skill.description)}"]
    if case.request:
        lines.append(f"Request: {_clip(case.request, 300)}")
    if case.fixes:
        times = f" ({len(case.fixes)} faults, of which this is the last)" * (len(case.fixes) > 1)
        lines += [f"The failure that it fixes{times}:", f"- {run_line(case.fixes[-1])}"]
    if skill.program:
        lines.append(f"Effects that it may have: {', '.join(sorted(skill.program.contract.effects)) or 'none'}")
    needs = f" It needs {' and '.join(entry.needs)}." if entry.needs else ""
    lines.append(f"Version {skill.revision}: {entry.evidence}.{needs}")
    shown = brief_runs(case)
    if left_out := len(case.runs) - len(shown):
        lines.append(f"- {left_out} earlier run{'s' * (left_out > 1)} left out; see `skills history {skill.name}`")
    return lines + [f"- {run_line(run)}" for run in shown]


def brief_runs(case: Case) -> list[Run]:
    """Oldest first. Later successes do not push a failure out of sight."""
    failed = [run for run in case.runs[:-BRIEF_RUNS] if run.status != "verified"]
    return failed[-BRIEF_RUNS:] + case.runs[-BRIEF_RUNS:]


def run_line(run: Run) -> str:
    """When and where it ran, with which arguments, how it ended and what it did."""
    took = "" if run.seconds is None else f" in {run.seconds} s"
    why = "" if run.status == "verified" else f" ({run.reason}{', its own fault' * run.own_fault})"
    did = [_clip(each, 80) for each in (run.changed, run.materials) if each]
    told = [_clip(run.detail, 140).rstrip(".")] * bool(run.detail and (why or not did)) + did
    more = [f"see `why {run.job}`"] * bool(why and run.job)
    return "; ".join([f"{run_heading(run)}: {run.status}{why}{took}", *told, *more])


def run_heading(run: Run) -> str:
    given = " ".join(f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in run.arguments.items())
    return ", ".join(filter(None, (run.ts[:16].replace("T", " "), run.where, _clip(given, 60))))


def _clip(text: str, longest: int = 200) -> str:
    line = "".join(letter for letter in " ".join(text.split()) if letter.isprintable())
    return line if len(line) <= longest else f"{line[: longest - 1]}…"

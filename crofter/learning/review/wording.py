"""The text of a pull request.

Whatever a player or a model wrote stands in a code block. Escaping is not enough on a forge, which finds mentions,
links and "closes #1" after it has rendered the Markdown.
"""

import re

from crofter.learning.entry import Entry
from crofter.learning.runs import Run
from crofter.learning.skill import CONTRACT, GUIDE

LONGEST_BLOCK = 6000


def title(entry: Entry, *, is_new: bool) -> str:
    return f"{'Add' if is_new else 'Change'} the skill {entry.skill.name}"


def body(entry: Entry, runs: list[Run]) -> str:
    skill = entry.skill
    sections = {"What it does": fenced(skill.description), "Request": _request(skill.files[GUIDE])}
    if skill.program:
        effects = ", ".join(f"`{effect}`" for effect in sorted(skill.program.contract.effects)) or "None"
        told = "\n".join(f"{run.ts[:16]}  {run.where}  {run.status}  {' '.join(run.detail.split())}" for run in runs)
        listed = f"\n\n{fenced(told)}" if told else ""
        needs = f"It needs {' and '.join(entry.needs)}."
        sections |= {
            "Contract": fenced(skill.files[CONTRACT], "yaml"),
            "Effects": f"{effects}. The gate refuses any other.",
            "Evidence": f"Version `{skill.digest}`: {entry.evidence}. {needs}{listed}",
        }
    ending = "Merge to approve it, or close to retire it. A comment from a listed reviewer leads to a new draft."
    return "".join(f"## {heading}\n\n{text}\n\n" for heading, text in sections.items()) + f"---\n{ending}\n"


def fenced(text: str, language: str = "text") -> str:
    shown = "".join(letter for letter in text.strip()[:LONGEST_BLOCK] if letter.isprintable() or letter == "\n")
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", shown))])
    return f"{fence}{language}\n{shown}\n{fence}"


def _request(guide: str) -> str:
    # The last such section, since the model's own prose comes before it.
    asked = re.findall(r"^## Request\n\n(.+ asked:)\n\n> (.*)", guide, re.MULTILINE)
    return fenced(re.sub(r"\\(.)", r"\1", "\n".join(asked[-1]))) if asked else "None is on record."
